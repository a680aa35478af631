const THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const DECIMAL = /^-?(\d+\.?\d*|\.\d+)$/;

/** Commas between groups of three digits are thousands separators. Any other comma is a decimal point. */
function normalize(typed: string): string {
  const text = typed.normalize('NFKC').trim();
  return THOUSANDS.test(text) ? text.replaceAll(',', '') : text.replace(',', '.');
}

export function parseNumber(typed: string): number | undefined {
  const text = normalize(typed);
  return DECIMAL.test(text) ? Number(text) : undefined;
}

/** Refuses "1,500", which among amounts with many decimals could mean either one and a half or fifteen hundred. */
export function parseExactCents(typed: string): number | undefined {
  const bare = typed.replace(/^\s*\$/, '').trim();
  const text = normalize(bare);
  return DECIMAL.test(text) && !/^[1-9]\d{0,2},\d{3}$/.test(bare) ? Number(`${text}e2`) : undefined;
}

/** Rejects fractions of a cent, because a cap that rounded to 0 would mean unlimited. */
export function parseCents(typed: string): number | undefined {
  const text = normalize(typed.replace(/^\s*\$/, ''));
  return DECIMAL.test(text) && !/^-|\.\d{3}/.test(text) ? Math.round(Number(text) * 100) : undefined;
}
