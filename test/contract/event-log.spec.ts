import { randomUUID } from 'node:crypto';
import { allEvents, parsePosition, NO_STREAM, streamEvents, toPosition, WrongRevision } from '@muster/event-store';
import { times, unique } from '../support/services';
import { STORES } from '../support/stores';

const event = (data = {}) => ({ id: randomUUID(), type: 'Happened', data, metadata: { by: 'test' } });
const idsOf = (events) => events.map(({ id }) => id);

async function take(iterable, count = Infinity) {
  const taken = [];
  for await (const item of iterable) if (taken.push(item) === count) break;
  return taken;
}

describe.each(STORES)('%s', (_, Store) => {
  let store, log, other, stream;
  const append = (expectedRevision, events, to = stream) => log.append({ stream: to, expectedRevision, events });
  const read = async (options) => (await log.readStream(stream, { limit: 100, ...options })).events;
  const subscribe = (after, count, from = log) => take(from.subscribe(after, new AbortController().signal), count);

  beforeAll(async () => {
    store = await new Store().start();
    [log, other] = [store.open(), store.open()];
  });
  beforeEach(() => (stream = `case-${unique('stream')}`));
  afterAll(async () => {
    await Promise.all([log.close(), other.close()]);
    await store.stop();
  });

  describe('appending', () => {
    it('stores events as given, from revision 0, and answers with the last position', async () => {
      const events = [event({ z: '정찰 \u{1F6F0}', $a: [1.5, null], 'b.c': {} }), event()];
      const position = await append(NO_STREAM, events);
      const stored = await read();
      expect(stored).toMatchObject(events.map((given, revision) => ({ ...given, stream, revision })));
      expect(JSON.stringify(stored[0].data)).toBe(JSON.stringify(events[0].data));
      expect([stored[0].position < position, stored[1].position]).toEqual([true, position]);
    });

    it.each([NO_STREAM, 0, 2])('refuses the wrong revision %d, and stores none of the batch', async (expected) => {
      await append(NO_STREAM, [event(), event()]);
      await expect(append(expected, [event(), event()])).rejects.toThrow(WrongRevision);
      expect(await read()).toHaveLength(2);
    });

    it('refuses a revision on a stream that does not exist', () =>
      expect(append(0, [event()])).rejects.toThrow(WrongRevision));

    it('takes a repeat, also after later appends and with other data, and stores nothing', async () => {
      const events = [event(), event()];
      const position = await append(NO_STREAM, events);
      await append(1, [event()]);
      expect(
        await append(
          NO_STREAM,
          events.map((first) => ({ ...first, data: { other: true } })),
        ),
      ).toBe(position);
      expect((await read()).map(({ data }) => data)).toEqual([{}, {}, {}]);
    });

    it('refuses a repeat with one more event', async () => {
      const events = [event()];
      await append(NO_STREAM, events);
      await expect(append(NO_STREAM, [...events, event()])).rejects.toThrow(WrongRevision);
    });

    it('stores the same id again at a new revision', async () => {
      const events = [event()];
      await append(NO_STREAM, events);
      await append(0, events);
      expect(await read()).toHaveLength(2);
    });

    it('lets one of many racing writers win, and fails no other stream', async () => {
      const racing = times(10, (index) =>
        [log, other][index % 2].append({ stream, expectedRevision: NO_STREAM, events: [event()] }),
      );
      const [results] = await Promise.all([
        Promise.allSettled(racing),
        append(NO_STREAM, [event()], `${stream}_beside`),
      ]);
      expect(results.map(({ reason }) => reason?.name ?? 'won').sort()).toEqual([
        ...times(9, () => 'WrongRevision'),
        'won',
      ]);
    });

    it('tells both of two writers that send the same append that it is stored', async () => {
      const same = { stream, expectedRevision: NO_STREAM, events: [event()] };
      const positions = await Promise.all([log.append(same), other.append(same)]);
      expect(positions).toEqual(times(2, () => positions[0]));
      expect(await read()).toHaveLength(1);
    });

    it('refuses what a store would mishandle: no events, too many bytes, a bigint', async () => {
      await expect(append(NO_STREAM, [])).rejects.toThrow(/no events/);
      await expect(
        append(
          NO_STREAM,
          times(2, () => event({ text: 'x'.repeat(500_000) })),
        ),
      ).rejects.toThrow(/limit/);
      await expect(append(NO_STREAM, [event({ count: 1n })])).rejects.toThrow(/BigInt/);
      await append(NO_STREAM, [event({ text: 'x'.repeat(999_000) })]);
    });
  });

  describe('reading', () => {
    it('reads a missing stream as empty', async () => {
      expect(await log.readStream(stream, { limit: 10 })).toEqual({ events: [], more: false });
      expect(await read({ backwards: true })).toEqual([]);
    });

    it('reads a stream either way, from a revision that is included', async () => {
      await append(
        NO_STREAM,
        times(5, () => event()),
      );
      const revisions = async (options) => (await read(options)).map(({ revision }) => revision);
      expect(await revisions({ from: 3 })).toEqual([3, 4]);
      expect(await revisions({ from: 9 })).toEqual([]);
      expect(await revisions({ backwards: true, limit: 2 })).toEqual([4, 3]);
      expect(await revisions({ backwards: true, from: 1 })).toEqual([1, 0]);
      expect(await revisions({ backwards: true, from: 99, limit: 1 })).toEqual([4]);
    });

    it('reads the whole log in order either way, from a position that is included', async () => {
      const [a, b, c] = times(3, () => event());
      const first = await append(NO_STREAM, [a]);
      const middle = await append(NO_STREAM, [b], `${stream}_other`);
      await append(0, [c]);
      expect(idsOf((await log.readAll({ from: first, limit: 10 })).events)).toEqual(idsOf([a, b, c]));
      expect(idsOf((await log.readAll({ from: middle, limit: 2, backwards: true })).events)).toEqual(idsOf([b, a]));
      expect(idsOf((await log.readAll({ limit: 1, backwards: true })).events)).toEqual(idsOf([c]));
    });

    it('pages through many events, and through large ones, without a gap', async () => {
      const start = await append(NO_STREAM, [event()], `${stream}_start`);
      const events = [...times(1200, () => event()), ...times(6, () => event({ text: 'x'.repeat(900_000) }))];
      await append(NO_STREAM, events.slice(0, 1200));
      for (let revision = 1200; revision < events.length; revision++) await append(revision - 1, [events[revision]]);

      expect(await log.readStream(stream, { from: 1200, limit: 100 })).toMatchObject({
        more: true,
        events: { length: 5 },
      });
      expect(idsOf(await take(streamEvents(log, stream)))).toEqual(idsOf(events));
      expect(idsOf(await take(streamEvents(log, stream, { backwards: true })))).toEqual(idsOf(events).reverse());
      expect(idsOf(await take(allEvents(log, start)))).toEqual(idsOf(events));
    });

    it('closes after reads that filled their slice and left a few events unread', async () => {
      const large = times(5, () => event({ text: 'x'.repeat(900_000) }));
      for (const [revision, one] of large.entries()) await append(revision - 1, [one]);
      await append(
        4,
        times(45, () => event()),
      );
      const reader = store.open();
      for (let limit = 6; limit <= 50; limit += 4)
        expect((await reader.readStream(stream, { limit })).events).toHaveLength(5);
      await reader.close();
    });

    it('finds the event at a position, and none inside a record or past the end', async () => {
      const events = [event()];
      const position = await append(NO_STREAM, events);
      const { commit } = parsePosition(position);
      expect(await log.eventAt(position)).toMatchObject(events[0]);
      expect((await log.eventAt(toPosition(commit - 1n)))?.id).not.toBe(events[0].id);
      expect(await log.eventAt(toPosition(commit + 10_000_000n))).toBeUndefined();
    });
  });

  describe('subscribing', () => {
    it("gives its own appends and another process's once each, as a read does, also around repeats", async () => {
      const first = [event()];
      const seen = subscribe(await append(NO_STREAM, first), 30);
      for (let revision = 0; revision < 30; revision += 2) {
        const mine = { stream, expectedRevision: revision, events: [event({ revision }), event()] };
        const repeat = revision % 4 === 0 ? append(NO_STREAM, first) : undefined;
        const [position] = await Promise.all([(revision % 6 === 0 ? other : log).append(mine), repeat]);
        expect([undefined, position]).toContain(await log.lastPosition());
      }
      const estimated = (each) => ({ ...each, bytes: expect.any(Number) });
      expect(await seen).toEqual((await read({ from: 1 })).map(estimated));
    });

    it("gives what follows a position, old and then new, also another connection's", async () => {
      const [skipped, old, fresh] = times(3, () => event());
      const after = await append(NO_STREAM, [skipped]);
      await append(0, [old]);
      const seen = subscribe(after, 2, other);
      await append(1, [fresh]);
      expect(idsOf(await seen)).toEqual(idsOf([old, fresh]));
    });

    it('ends on abort', async () => {
      const stop = new AbortController();
      const seen = take(log.subscribe(await append(NO_STREAM, [event()]), stop.signal));
      await read();
      stop.abort();
      expect(await seen).toEqual([]);
    });
  });

  it('hides truncated events from the stream, keeps its revision, and shows no bookkeeping of its own', async () => {
    const after = await append(
      NO_STREAM,
      times(3, () => event()),
    );
    await log.truncate(stream, 2);
    const next = [event()];
    await append(2, next);
    expect((await read()).map(({ revision }) => revision)).toEqual([2, 3]);
    expect(idsOf(await take(allEvents(log, after)))).toEqual(idsOf(next));
    expect(idsOf(await subscribe(after, 1))).toEqual(idsOf(next));
  });
});
