import { buildTree, levelsWithin, matchingNodes, visibleNodes } from './tree';

const chart = Object.entries({ ceo: 0, cto: 1, dev: 2, qa: 2, cfo: 1, clerk: 2, loner: 0 }).map(([agentId, depth]) => ({
  agentId,
  depth,
}));
const nodes = buildTree(chart);
const ids = (some) => some.map(({ agent }) => agent.agentId);

it('counts everyone below each agent', () => {
  expect(nodes.map(({ descendants }) => descendants)).toEqual([5, 2, 0, 0, 1, 0, 0]);
});

it('opens as many levels as fit', () => {
  expect([1, 4, 6, 7].map((rows) => levelsWithin(chart, rows))).toEqual([1, 1, 1, Infinity]);
});

it('hides the reports of an open manager below a closed one', () => {
  expect(ids(visibleNodes(nodes, ({ agentId }) => agentId !== 'ceo'))).toEqual(['ceo', 'loner']);
  expect(ids(visibleNodes(nodes, ({ agentId }) => agentId !== 'cto'))).toEqual(['ceo', 'cto', 'cfo', 'clerk', 'loner']);
});

it.each([
  ['clerk', ['ceo', 'cfo', 'clerk']],
  ['cto', ['ceo', 'cto', 'dev', 'qa']],
  ['ceo', ['ceo', 'cto', 'cfo', 'clerk']],
])('shows the found %s with its managers and its team', (name, shown) => {
  expect(
    ids(
      matchingNodes(
        nodes,
        ({ agentId }) => agentId === name,
        ({ agentId }) => agentId === 'cfo',
      ),
    ),
  ).toEqual(shown);
});
