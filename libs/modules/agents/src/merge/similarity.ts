/** Whether two texts share at least half of their content, by whole lines. Git finds renamed files in this way. */
export function areSimilar(a: string, b: string): boolean {
  const [first, second] = [linesOf(a), linesOf(b)];
  const shared = lengthOf([...first].filter((line) => second.has(line)));
  return 2 * shared >= Math.max(lengthOf([...first]), lengthOf([...second]));
}

function linesOf(text: string): Set<string> {
  return new Set(text.split('\n').map((line) => line.trim()));
}

function lengthOf(lines: string[]): number {
  return lines.reduce((sum, { length }) => sum + length, 0);
}
