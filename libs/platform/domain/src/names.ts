/** Ids that callers choose. They never hold the `:` that separates the parts of a stream's name. */
export const ID_PATTERN = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;

/** Folds case and Unicode form for comparison. Going through upper case also unites ß with ss, and both sigmas. */
export function foldCase(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFKC');
}

/** Stands in place of a text that was redacted or masked. */
export const REDACTED = '[redacted]';

/** The words of a search, in folded case. */
export function wordsOf(search = ''): string[] {
  return foldCase(search).match(/\S+/g) ?? [];
}
