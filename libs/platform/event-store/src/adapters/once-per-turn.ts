import { setImmediate as nextTurn } from 'node:timers/promises';

/** All who ask in one turn of the event loop share a read. It begins after they asked, so none gets a stale answer. */
export function oncePerTurn<T>(read: () => Promise<T>): () => Promise<T> {
  let next: Promise<T> | undefined;
  return () =>
    (next ??= nextTurn().then(() => {
      next = undefined;
      return read();
    }));
}
