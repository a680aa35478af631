import { recordSealIfNew } from './seal.decisions';

it.each([
  ['a first seal', null, 1],
  ['one after a change', { events: 3, root: 'r' }, 1],
  ['none that covers only the last seal', { events: 4, root: 'r' }, 0],
  ['none if another process got further', { events: 6, root: 'r' }, 0],
  ['the first with a root', { events: 4 }, 1],
])('records %s', (_, last, count) => expect(recordSealIfNew(last, { events: 5, root: 'new' })).toHaveLength(count));
