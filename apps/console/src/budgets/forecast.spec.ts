import { forecastOf } from './forecast';

const tenDaysIn = Date.UTC(2027, 3, 11);

it('carries the average rate to the end of the month', () =>
  expect(forecastOf(100, 0, tenDaysIn)).toMatchObject({ totalCents: expect.closeTo(300), capReachedAt: undefined }));

it.each([
  [100, 200, Date.UTC(2027, 3, 21)],
  [100, 301, undefined],
  [100, 100, undefined],
  [0, 100, undefined],
])('says when %d cents so far reach a cap of %d', (spent, cap, time) =>
  expect(forecastOf(spent, cap, tenDaysIn).capReachedAt).toBe(time),
);

it('takes the first minute of a month for a day', () =>
  expect(forecastOf(10, 0, Date.UTC(2027, 3, 1, 0, 1)).totalCents).toBeCloseTo(310, 0));
