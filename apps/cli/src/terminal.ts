import { escaped } from '@muster/audit';

/** Escapes, as JSON would, whatever a terminal would act on instead of showing. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, escaped);
}

/** Resolves once the lines are out, as the process exits right after its command. */
export function print(lines: string[], to: NodeJS.WriteStream = process.stdout): Promise<void> {
  return new Promise((done) => to.write(`${lines.map(printable).join('\n')}\n`, () => done()));
}
