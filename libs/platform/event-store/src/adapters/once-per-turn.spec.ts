import { setImmediate as nextTurn } from 'node:timers/promises';
import { oncePerTurn } from './once-per-turn';

it('shares a read within a turn, but not one that has begun', async () => {
  const answers = [];
  const ask = oncePerTurn(() => new Promise((resolve) => answers.push(resolve)));
  const early = [ask(), ask()];
  await nextTurn();
  const late = ask();
  await nextTurn();
  answers.forEach((resolve, index) => resolve(index));
  expect(await Promise.all([...early, late])).toEqual([0, 0, 1]);
});
