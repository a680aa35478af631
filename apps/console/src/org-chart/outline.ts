export interface Seat {
  agentId: string;
  depth: number;
}

export interface Branch<T> {
  seat: T;
  manager: Branch<T> | undefined;
  /** How many are below it, at any depth. */
  below: number;
}

/** The chart comes as one list, in which each agent is followed by those below it. */
export function branchesOf<T extends Seat>(chart: T[]): Branch<T>[] {
  const line: Branch<T>[] = [];
  return chart.map((seat) => {
    line.length = seat.depth;
    for (const above of line) above.below += 1;
    const branch = { seat, manager: line.at(-1), below: 0 };
    line.push(branch);
    return branch;
  });
}

/** How many levels can be open before more than `rows` agents show. The top's reports always do. */
export function levelsWithin(chart: Seat[], rows: number): number {
  const firstLeftOut = chart.map(({ depth }) => depth).sort((a, b) => a - b)[rows];
  return firstLeftOut === undefined ? Infinity : Math.max(1, firstLeftOut - 1);
}

/** Those whose every manager is open. */
export function unfolded<T>(branches: Branch<T>[], isOpen: (seat: T) => boolean): Branch<T>[] {
  const shown = new Set<Branch<T>>();
  for (const branch of branches) {
    if (!branch.manager || (shown.has(branch.manager) && isOpen(branch.manager.seat))) shown.add(branch);
  }
  return [...shown];
}

/** Those that are found, with their managers. */
export function found<T>(branches: Branch<T>[], isFound: (seat: T) => boolean): Branch<T>[] {
  const shown = new Set<Branch<T> | undefined>();
  for (const branch of branches.toReversed()) {
    if (shown.has(branch) || isFound(branch.seat)) shown.add(branch).add(branch.manager);
  }
  return branches.filter((branch) => shown.has(branch));
}
