import { REDACTED, Refused, type FieldError } from '@muster/domain';
import { textsIn } from '@muster/json';
import { credentialsIn } from './scanner';

/** Refuses a value that brings a credential. One that `before` already has is not new, so other edits can go on. */
export function assertNoNewCredentials(value: object, before?: object): void {
  let known: string | undefined;
  const errors: FieldError[] = [];
  for (const { path, text } of textsIn(value)) {
    const credential = credentialsIn(text).find(({ start, end }) => {
      known ??= [...textsIn(before)].map((old) => old.text).join('\n');
      return !known.includes(text.slice(start, end));
    });
    if (credential) errors.push({ path: maskCredentials(path.join('.')), message: holds(credential.kind) });
  }
  if (errors.length > 0) throw secretInText(errors);
}

export function holds(kind: string): string {
  return `holds what looks like a live credential (${kind})`;
}

export function secretInText(errors: FieldError[]): Refused {
  const causes = errors.slice(0, 3).map(({ path, message }) => `${path} ${message}`);
  const remedy = 'Take it out. If it is not a secret, send allowSecrets, or add --allow-secrets.';
  return new Refused('invalid', 'secret_in_text', `${causes.join('; ')}. ${remedy}`, errors.slice(0, 100));
}

export function maskCredentials(text: string): string {
  let [masked, done] = ['', 0];
  for (const { start, end } of credentialsIn(text)) {
    if (start >= done) masked += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
