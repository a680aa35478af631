import { randomBytes } from 'node:crypto';
import type { EventAddress, LogPointer, LogSubscription, Position } from '@muster/event-store';

/** With fewer events than this in the log, indexes are made first: on empty collections that takes no time. */
export const BULK_LOAD_FROM_EVENTS = 1_000;

/** A workspace or agent that is held back at an unreadable event, while the checkpoint moves on. */
export interface BlockedScope {
  /** A workspace id or, for a per-agent projection, `<workspace>:<agent>`. */
  scope: string;
  /** The scope's own checkpoint. Null is the start of the log. */
  after: Position | null;
  event: EventAddress;
  cause: string;
}

/** One set of a projection's collections, and how far it has got. */
export interface Generation {
  id: string;
  checkpoint: LogPointer | null;
  events: number;
  blocked?: BlockedScope[];
  /** The position of the newest redaction when it was begun. Its documents may hold the text of any later one. */
  redactedUpTo?: Position;
  /** Set while its collections have no indexes. They are built once every partition has reached this position. */
  loadUpTo?: Position;
}

/** Reads use `live`. A rebuild fills `next`, which then takes its place. */
export type GenerationRole = 'live' | 'next';

/** How far one partition has got, or the whole projection. */
export interface Progress {
  live: Generation;
  next?: Generation;
  failure?: string;
  rebuildFailure?: string;
}

/** By partition. All have the same generations. */
export type Partitions = [Progress, ...Progress[]];

export const FAILURE_OF = { live: 'failure', next: 'rebuildFailure' } as const;

export function emptyGeneration(id: string): Generation {
  return { id, checkpoint: null, events: 0 };
}

export function newGeneration(loadUpTo: Position | undefined): Generation {
  return { ...emptyGeneration(randomBytes(4).toString('hex')), loadUpTo };
}

/** The position up to which a new generation is loaded without indexes. Undefined for a short log. */
export async function bulkLoadEnd(subscription: LogSubscription): Promise<Position | undefined> {
  const { position: head } = subscription.head;
  const first = await subscription.readAfter(undefined, BULK_LOAD_FROM_EVENTS);
  return (first.at(-1)?.position ?? head) < head ? head : undefined;
}

export function positionOf(generation: Generation | undefined): Position {
  return generation?.checkpoint?.position ?? '';
}

export function predatesRedaction(generation: Generation, redaction: Position): boolean {
  return generation.checkpoint !== null && (generation.redactedUpTo ?? '') < redaction;
}

export function awaitsIndexes(generation: Generation): boolean {
  return generation.loadUpTo !== undefined && positionOf(generation) >= generation.loadUpTo;
}

/**
 * The first partition says which generations there are, so that one write switches all reads. Returns another
 * partition's progress in those generations, whatever it last stored.
 */
export function following(first: Progress, own: Progress | undefined): Progress {
  const inGeneration = ({ id, loadUpTo }: Generation): Generation => ({
    ...([own?.live, own?.next].find((each) => each?.id === id) ?? emptyGeneration(id)),
    loadUpTo,
  });
  return {
    live: inGeneration(first.live),
    next: first.next && inGeneration(first.next),
    failure: own?.live.id === first.live.id ? own.failure : undefined,
    rebuildFailure: own?.next?.id === first.next?.id ? own?.rebuildFailure : undefined,
  };
}

/** A projection is as far as its slowest partition, and has the faults of all. */
export function combined(partitions: Partitions): Progress {
  const slowest = (generations: Generation[]): Generation => ({
    ...generations.reduce((a, b) => (positionOf(b) < positionOf(a) ? b : a)),
    blocked: generations.flatMap(({ blocked = [] }) => blocked),
  });
  return {
    live: slowest(partitions.map(({ live }) => live)),
    next: partitions[0].next && slowest(partitions.flatMap(({ next }) => next ?? [])),
    failure: partitions.find(({ failure }) => failure !== undefined)?.failure,
    rebuildFailure: partitions.find(({ rebuildFailure }) => rebuildFailure !== undefined)?.rebuildFailure,
  };
}

/** A rebuild counts as failed if it blocks a scope that the live generation still serves. */
export function rebuildFailureOf({ live, next, rebuildFailure }: Progress): string | null {
  const newlyBlocked = next?.blocked?.find(({ scope }) => !live.blocked?.some((other) => other.scope === scope));
  return rebuildFailure ?? newlyBlocked?.cause ?? null;
}

export function isRebuilt(progress: Progress): boolean {
  const { live, next } = progress;
  if (!next || next.loadUpTo !== undefined) return false;
  return positionOf(next) >= positionOf(live) && rebuildFailureOf(progress) === null;
}
