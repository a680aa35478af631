import { ownValue, type JsonPath } from '@muster/json';

// Which fields of an event are free text. Anything else may be something that Muster finds things by, so masking it
// could change what the history means. A new field is not free text until it is listed here.

/** Matched against the field's path, without list indexes. An org intent holds whole events, so these match at any depth. */
const FREE_TEXT = [
  /\.(message|title|description|persona|systemPrompt|onboarding|content|body|prefix)$/,
  /\.(reason|comment|summary|error|disabledReason|placeholder|command|fixedArgs)$/,
  /\.(actor|by|sections|ownSkills|fields|replaced)\.name$/,
  /\.mail\.(address|username)$/,
  /\.(identity|frontmatter|tags|(definition|changes)\.metadata)\./,
  /^data\.(changes|before)\.sections\./,
];

const FREE_TEXT_BY_TYPE: Partial<Record<string, string[]>> = {
  AgentTokenIssued: ['data.name'],
  WebhookCreated: ['data.url'],
  WebhookEdited: ['data.changes.url'],
  RequestRefused: ['data.path'],
  RunContextKept: ['data.context'],
  WorkspaceCreated: ['data.name'],
  WorkspaceEdited: ['data.changes.name'],
};

export function isFreeText(type: string, path: JsonPath): boolean {
  const field = path.filter((step) => typeof step === 'string').join('.');
  // Masking any of a redaction's own data would break its signature.
  if (type === 'TextRedacted' && path[0] === 'data') return false;
  return (
    FREE_TEXT.some((pattern) => pattern.test(field)) || (ownValue(FREE_TEXT_BY_TYPE, type)?.includes(field) ?? false)
  );
}
