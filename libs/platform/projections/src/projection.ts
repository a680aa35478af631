import type { ProcessRole } from '@muster/config';
import type { AnyStreamDefinition, DomainEvent } from '@muster/domain';
import type { LoggedEvent, RecordedEvent } from '@muster/event-store';
import type { Collection, Document } from 'mongodb';
import type { DocumentBatch } from './document-batch';
import type { HeldLease } from './lease-holder';

export interface DocumentWithId {
  _id: string;
}

export type Schema<Docs> = { [Name in keyof Docs]: DocumentWithId };

export type Collections<Docs extends Schema<Docs>> = { [Name in keyof Docs]: Collection<Docs[Name]> };

type IndexKeys = Record<string, 1 | -1>;

/** With `where`, it holds only the documents that match, and the others cost it nothing. */
export type Index = IndexKeys | [IndexKeys, { where: Document }];

export type Indexes<Docs> = { [Name in keyof Docs]: Index[] };

export type Batch<Docs extends Schema<Docs>> = { [Name in keyof Docs]: DocumentBatch<Docs[Name]> };

/** Read models that are built from the log. A batch's documents and its checkpoint commit together. */
export interface Projection<E extends DomainEvent, Docs extends Schema<Docs>> {
  name: string;
  /** Raise it when the documents, the indexes or the fold change. The new version builds beside the old. */
  version: number;
  streams: readonly AnyStreamDefinition[];
  /** Set it if the projection must stop at, rather than skip, a stream category from a later release. */
  coversAllStreams?: boolean;
  /** Set where each document follows from one agent's streams. An unreadable event then holds up only that agent. */
  isPerAgent?: boolean;
  /**
   * Splits the work into partitions, which any processes can share. No two partitions may write the same document.
   * With `agent`, a stream that is no agent's counts as one of its own.
   */
  partitionBy?: 'agent' | 'workspace';
  /** Types of its streams that it has no use for. They are not decoded for it, and no read waits for them. */
  ignoredTypes?: readonly string[];
  indexes: Indexes<Docs>;
  project(events: LoggedEvent<E>[], batch: Batch<Docs>): Promise<void> | void;
}

/** A read model of where events are. It gets them undecoded, so none can stop it, and it must hold none of their text. */
export interface LogIndex<Docs extends Schema<Docs>> extends Pick<
  Projection<DomainEvent, Docs>,
  'name' | 'version' | 'streams' | 'partitionBy' | 'indexes'
> {
  index(events: RecordedEvent[], batch: Batch<Docs>): Promise<void>;
}

export type AnyProjection = Projection<DomainEvent, Record<string, DocumentWithId>> &
  Partial<Pick<LogIndex<Record<string, DocumentWithId>>, 'index'>>;

/** Whether a redaction means that it must be built anew. */
export function holdsText({ index, indexes }: AnyProjection): boolean {
  return !index && Object.keys(indexes).length > 0;
}

/** Background work that one process runs at a time. Two can overlap briefly, so it must write only through decisions. */
export interface LeasedJob {
  name: string;
  /** The processes that run it. Those with the role `reactor`, unless it says otherwise. */
  role?: ProcessRole;
  /** Runs until the lease ends. If it throws or returns, it is started again. */
  run(lease: HeldLease): Promise<void>;
}

/**
 * Acts on events, in one process at a time. Events can be redelivered, so it must be idempotent and use the latest
 * state.
 */
export interface Reactor<E extends DomainEvent> {
  name: string;
  streams: readonly AnyStreamDefinition[];
  /** How long it may wait under load to collect a larger batch. Lower it if latency matters. */
  maxBatchDelayMs?: number;
  react(events: LoggedEvent<E>[]): Promise<void>;
}

/** A projection, whatever its events and documents. */
export type ProjectionInfo = Pick<AnyProjection, 'name' | 'version' | 'streams'>;
