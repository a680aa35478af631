import { rules } from '@secretlint/secretlint-rule-preset-recommend';

export interface Credential {
  /** Whose it seems to be, such as `github`. */
  kind: string;
  start: number;
  end: number;
}

interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file?: (source: object) => unknown };
}

/** `filter-comments` would let a text turn the scan off. `gcp` reads only key files, which `privatekey` also finds. */
const UNUSED_RULES = ['filter-comments', 'gcp'];

/** Keys that the preset misses, or knows in one length only. */
const MORE_PATTERNS = {
  anthropic: /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{40,}/g,
  openai: /\bsk-(proj|svcacct|admin)-[\w-]{40,}/g,
  stripe: /\b[sr]k_live_[A-Za-z\d]{24,}/g,
  google: /\bAIza[\w-]{35}(?![\w-])/g,
  privatekey:
    /-----BEGIN [A-Z ]{0,12}PRIVATE KEY-----\s+[A-Za-z\d+/]{40}[A-Za-z\d+/=\s]{0,10000}(-----END [A-Z ]{0,23}-----)?/g,
  muster: /\bmuster_[\w-]{4,2000}\.[\w-]{40,}/g,
};

/** Every credential has this many characters in a row, and most texts have none such. */
const MAY_HOLD_ONE = /\S{20}/;

/** What hides the edge of a key from the rules: an escape in JSON or in a URL, and Markdown's underscores. */
const EDGES = /\\[nrt]|%[\dA-F]{2}|(?<![\w-])_{1,2}|(?<=[A-Za-z\d])_{1,2}(?![\w-])/g;

const PLACEHOLDER = /EXAMPLE|[xX0*]{8}|(?<![a-z])(your|my|fake|dummy|sample|placeholder)[_-][a-z]+[_-]/i;
const URL_PASSWORD = /:\/\/[^:@/]*:([^@]*)@/;

// The rules are run without secretlint's core, which is asynchronous, and whose profiler keeps memory on every call.
const found: Credential[] = [];
const scanners = (rules as Rule[]).flatMap((rule) => {
  const kind = rule.meta.id.replace(/.*-rule-/, '');
  const context = {
    createTranslator: () => (messageId: string) => messageId,
    report({ message, range: [start, end] }: { message: string; range: [number, number] }): void {
      // An account's id is not a secret.
      if (message !== 'AWSAccountID') found.push({ kind, start, end });
    },
  };
  return UNUSED_RULES.includes(kind) ? [] : (rule.create(context, { enableIDScanRule: true }).file ?? []);
});

/** The credentials in a text that look live, in order. Those that documentation uses as examples are left out. */
export function credentialsIn(text: string): Credential[] {
  if (!MAY_HOLD_ONE.test(text)) return [];
  for (const content of new Set([text, text.replace(EDGES, (edge) => ' '.repeat(edge.length))])) {
    for (const scan of scanners) scan({ content });
    for (const [kind, pattern] of Object.entries(MORE_PATTERNS))
      for (const { index: start, 0: key } of content.matchAll(pattern))
        found.push({ kind, start, end: start + key.length });
  }
  return found
    .splice(0)
    .map((credential) => toEndOfWord(text, credential))
    .filter(({ start, end }) => looksLive(text.slice(start, end)))
    .sort((a, b) => a.start - b.start);
}

/** Some rules give a range that stops inside the key. */
function toEndOfWord(text: string, credential: Credential): Credential {
  const rest = /[\w+/=-]{0,200}/y;
  rest.lastIndex = credential.end;
  return { ...credential, end: credential.end + (rest.exec(text)?.[0].length ?? 0) };
}

function looksLive(written: string): boolean {
  const password = URL_PASSWORD.exec(written)?.[1];
  if (password === undefined) return written.startsWith('-----') || !PLACEHOLDER.test(written);
  return password.length >= 8 && /\d/.test(password) && !/pass|secret|change|[${<[]/i.test(password);
}
