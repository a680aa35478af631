import { categoryOf } from '@muster/domain';
import {
  EventLog,
  isEnvelope,
  isLogOutage,
  WrongRevision,
  type Append,
  type Position,
  type ReadOptions,
  type RecordedEvent,
  type Slice,
} from '@muster/event-store';
import type { Metrics } from './metrics';
import { TraceSpan } from './tracing';

/** A failed append marks the log as down only this long, since an unready process gets no traffic to prove otherwise. */
const APPEND_FAILURE_COUNTS_MS = 15_000;

export class MeteredLog extends EventLog {
  private lastFailure?: { error: Error; at: number };

  constructor(
    private readonly log: EventLog,
    private readonly metrics: Metrics,
  ) {
    super();
  }

  async append(append: Append): Promise<Position> {
    const stop = this.measure(append);
    try {
      const position = await this.log.append(append);
      stop('stored');
      this.lastFailure = undefined;
      for (const { type } of append.events) this.metrics.events.inc({ type });
      return position;
    } catch (error) {
      if (error instanceof WrongRevision) this.metrics.conflicts.inc();
      if (isLogOutage(error)) this.lastFailure = { error, at: performance.now() };
      stop(error instanceof WrongRevision ? 'conflict' : 'failed');
      throw error;
    }
  }

  /** Requests that share an append each get a span for it. */
  private measure({ stream, events }: Append): (outcome: 'stored' | 'conflict' | 'failed') => void {
    const [category, began] = [categoryOf(stream), performance.now()];
    const parents = events.flatMap(({ metadata }) => (isEnvelope(metadata) && metadata.traceparent) || []);
    const spans = [...new Set(parents)].map((parent) => new TraceSpan(`append ${category}`, 'client', parent));
    return (outcome) => {
      this.metrics.appends.observe({ category, outcome }, (performance.now() - began) / 1000);
      for (const span of spans) span.end({ 'muster.append.outcome': outcome }, outcome === 'failed');
    };
  }

  readStream(stream: string, options: ReadOptions<number>): Promise<Slice> {
    return this.log.readStream(stream, options);
  }

  readAll(options: ReadOptions<Position>): Promise<Slice> {
    return this.log.readAll(options);
  }

  eventAt(position: Position): Promise<RecordedEvent | undefined> {
    return this.log.eventAt(position);
  }

  subscribe(after: Position | undefined, signal: AbortSignal): AsyncIterable<RecordedEvent> {
    return this.log.subscribe(after, signal);
  }

  truncate(stream: string, before: number): Promise<void> {
    return this.log.truncate(stream, before);
  }

  lastPosition(): Promise<Position | undefined> {
    return this.log.lastPosition();
  }

  /** A probe can pass while appends fail, as on a nearly full disk or with read-only credentials. */
  async probe(): Promise<void> {
    await this.log.probe();
    const failure = this.lastFailure;
    if (failure && performance.now() - failure.at < APPEND_FAILURE_COUNTS_MS) throw failure.error;
  }

  close(): Promise<void> {
    return this.log.close();
  }
}
