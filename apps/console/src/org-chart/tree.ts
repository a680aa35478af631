export interface ChartEntry {
  agentId: string;
  depth: number;
}

export interface TreeNode<T> {
  agent: T;
  /** Its place in the chart. Those below it follow directly. */
  index: number;
  manager: TreeNode<T> | undefined;
  descendants: number;
}

/** `chart` is in depth-first order. */
export function buildTree<T extends ChartEntry>(chart: T[]): TreeNode<T>[] {
  const ancestors: TreeNode<T>[] = [];
  return chart.map((agent, index) => {
    ancestors.length = agent.depth;
    for (const ancestor of ancestors) ancestor.descendants += 1;
    const node = { agent, index, manager: ancestors.at(-1), descendants: 0 };
    ancestors.push(node);
    return node;
  });
}

/** How many levels can be expanded within `rows` agents. At least one always is. */
export function levelsWithin(chart: ChartEntry[], rows: number): number {
  const firstLeftOut = chart.map(({ depth }) => depth).sort((a, b) => a - b)[rows];
  return firstLeftOut === undefined ? Infinity : Math.max(1, firstLeftOut - 1);
}

export function visibleNodes<T>(nodes: TreeNode<T>[], isOpen: (agent: T) => boolean): TreeNode<T>[] {
  const shown = new Set<TreeNode<T>>();
  for (const node of nodes) {
    if (!node.manager || (shown.has(node.manager) && isOpen(node.manager.agent))) shown.add(node);
  }
  return [...shown];
}

/** Each match with the managers above it and its own reports. Below those, the team is folded as usual. */
export function matchingNodes<T>(
  nodes: TreeNode<T>[],
  isMatch: (agent: T) => boolean,
  isOpen: (agent: T) => boolean,
): TreeNode<T>[] {
  const found = new Set(nodes.filter(({ agent }) => isMatch(agent)));
  const [above, teams] = [new Set<TreeNode<T> | undefined>(found), new Set<TreeNode<T>>()];
  for (const node of nodes.toReversed()) if (above.has(node)) above.add(node.manager);
  for (const node of nodes) {
    const { manager } = node;
    if (manager && (found.has(manager) || (teams.has(manager) && isOpen(manager.agent)))) teams.add(node);
  }
  return nodes.filter((node) => above.has(node) || teams.has(node));
}

export function hasAbove<T>(node: TreeNode<T>, isMatch: (agent: T) => boolean): boolean {
  for (let above = node.manager; above; above = above.manager) if (isMatch(above.agent)) return true;
  return false;
}
