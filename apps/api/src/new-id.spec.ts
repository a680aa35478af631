import { newId } from './new-id';

afterEach(() => jest.restoreAllMocks());

it('gives ids that sort by time, and differ within a millisecond', () => {
  const now = jest.spyOn(Date, 'now');
  const idsAt = (ms) => {
    now.mockReturnValue(Date.UTC(2030, 0) + ms);
    return Array.from({ length: 500 }, newId).sort();
  };
  const ids = [...idsAt(0), ...idsAt(1), ...idsAt(60_000)];
  expect(ids.toSorted()).toEqual(ids);
  expect(new Set(ids).size).toBe(1_500);
});
