import type { Definition } from '@muster/agents';
import { omit, pick, sameJson } from '@muster/kernel';
import { stringify } from 'yaml';
import { joinBody, splitBody } from './body';
import { handleOf } from './handles';

/** Every field is written, since an import leaves alone what a file does not mention. */
export function writeAgentFile(definition: Definition, managerName: string | null): string {
  const { name, persona, sections } = definition;
  const body = joinBody(definition);
  const readBack = pick(splitBody(body.replace(/\r\n?/g, '\n')), ['persona', 'sections']);
  const fields = {
    ...(handleOf(name) !== name && { slug: name }),
    ...omit(definition, ['persona', 'sections']),
    reportsTo: managerName,
    ...(!sameJson(readBack, { persona, sections }) && { verbatim: { persona, sections } }),
  };
  const yaml = stringify(fields, { lineWidth: 0, aliasDuplicateObjects: false });
  return `---\n${yaml}---\n${body && `\n${body}`}`;
}
