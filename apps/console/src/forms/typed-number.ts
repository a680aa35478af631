const THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const DECIMAL = /^-?(\d+\.?\d*|\.\d+)$/;

/** Commas between groups of three digits part the thousands. Any other comma is a decimal point. */
function plain(typed: string): string {
  const text = typed.normalize('NFKC').trim();
  return THOUSANDS.test(text) ? text.replaceAll(',', '') : text.replace(',', '.');
}

export function parseNumber(typed: string): number | undefined {
  const text = plain(typed);
  return DECIMAL.test(text) ? Number(text) : undefined;
}

/** A part of a cent is refused and not rounded, since a cap that rounds to 0 is no cap at all. */
export function parseCents(typed: string): number | undefined {
  const text = plain(typed.replace(/^\s*\$/, ''));
  return DECIMAL.test(text) && !/^-|\.\d{3}/.test(text) ? Math.round(Number(text) * 100) : undefined;
}
