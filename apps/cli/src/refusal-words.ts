import type { MusterError } from '@muster/client';

/** Parameters of the API that the person gave as flags. */
const FLAGS: Partial<Record<string, string>> = {
  after: '--after',
  asOf: '--as-of',
  correlationId: '--correlation-id',
  excludeTypes: '--exclude-type',
  expiresAt: '--expires',
  from: '--from',
  to: '--to',
  types: '--type',
};

/** The server speaks of headers and parameters, and the person knows flags. */
export function inCommandWords({ code, message, errors }: MusterError): { message: string; hints: string[] } {
  if (code === 'name_taken') return { message, hints: [] };
  if (code === 'version_mismatch')
    return { message: message.replace('If-Match does not hold.', 'Nothing was changed.'), hints: [] };
  if (code === 'workspace_not_found') return { message, hints: ['`muster whoami` lists your workspaces.'] };

  const hints: string[] = [];
  for (const { path, message: cause } of errors) {
    const [sent, typed] = [`${path} ${cause}`, `${FLAGS[path] ?? path} ${cause}`];
    if (message.includes(sent)) message = message.replace(sent, () => typed);
    else hints.push(typed);
  }
  return { message, hints };
}
