import { describeRebuild } from './rebuild-progress';

it.each([
  [{ percent: 10 }, 1_000, / 12,000 events$/],
  [{ percent: 10, events: 0 }, 1_000, / 0 events$/],
  [{ percent: 10, events: 0 }, 10_000, / waiting for a projector process$/],
  [{ percent: 40 }, 15_000, / 12,000 events, about 30 s left$/],
  [{ percent: 20 }, 60_000, / 12,000 events, about 8 min left$/],
  [{ percent: 99, isIndexing: true }, 60_000, / 12,000 events, indexing$/],
])('describes a rebuild that went from 10%% to %j in %i ms', (now, elapsedMs, words) => {
  expect(describeRebuild({ percent: 10 }, { events: 12_000, ...now }, elapsedMs)).toMatch(words);
});
