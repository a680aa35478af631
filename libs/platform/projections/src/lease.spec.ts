import fc from 'fast-check';
import { leaseToTakeOver } from './lease';

const heldBy = (holders) =>
  [...holders].map((holder, index) => ({ _id: `${index}`, holder, epoch: 1, isExpired: false }));

it('evens out the shares of any processes, and then leaves the leases where they are', () => {
  const process = fc.constantFrom('a', 'b', 'c', 'd', 'e');
  const property = fc.property(
    fc.array(process, { minLength: 1, maxLength: 16 }),
    fc.array(process),
    (first, others) => {
      const [group, processes] = [heldBy(first), [...new Set([...others, ...first])]];
      for (let moves = 0, taker; (taker = processes.find((each) => leaseToTakeOver(group, each))); moves++) {
        expect(moves).toBeLessThan(2 * group.length);
        leaseToTakeOver(group, taker).holder = taker;
      }
      const shares = processes.map((each) => group.filter(({ holder }) => holder === each).length);
      expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
    },
  );
  fc.assert(property, { seed: 4 });
});

it.each([{ isExpired: true }, { isWanted: true }])('asks for nothing while a lease is changing hands: %j', (state) => {
  const [first, ...rest] = heldBy('aaaa');
  expect(leaseToTakeOver([first, ...rest], 'b')).toBe(rest.at(-1));
  expect(leaseToTakeOver([{ ...first, ...state }, ...rest], 'b')).toBeUndefined();
});
