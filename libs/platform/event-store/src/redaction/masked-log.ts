import type { Logger } from '@muster/logging';
import { EventLog, type Append, type Position, type ReadOptions, type RecordedEvent, type Slice } from '../event-log';
import type { LogSubscription } from '../subscription/log-subscription';
import { Redactions } from './redactions';

/** Masks every read, so that nothing above it sees a redacted text, though its bytes are stored until a purge. */
export class MaskedLog extends EventLog {
  constructor(
    private readonly log: EventLog,
    private readonly redactions: Redactions,
  ) {
    super();
  }

  append(append: Append): Promise<Position> {
    return this.log.append(append);
  }

  async readStream(stream: string, options: ReadOptions<number>): Promise<Slice> {
    return this.masked(await this.log.readStream(stream, options));
  }

  async readAll(options: ReadOptions<Position>): Promise<Slice> {
    return this.masked(await this.log.readAll(options));
  }

  async eventAt(position: Position): Promise<RecordedEvent | undefined> {
    const event = await this.log.eventAt(position);
    return event && this.redactions.apply(event);
  }

  async *subscribe(after: Position | undefined, signal: AbortSignal): AsyncGenerator<RecordedEvent> {
    for await (const event of this.log.subscribe(after, signal)) {
      this.redactions.add(event);
      yield this.redactions.apply(event);
    }
  }

  truncate(stream: string, before: number): Promise<void> {
    return this.log.truncate(stream, before);
  }

  lastPosition(): Promise<Position | undefined> {
    return this.log.lastPosition();
  }

  probe(): Promise<void> {
    return this.log.probe();
  }

  close(): Promise<void> {
    return this.log.close();
  }

  private masked({ events, more }: Slice): Slice {
    return { events: events.map((event) => this.redactions.apply(event)), more };
  }
}

export async function openMasked(log: EventLog): Promise<{ log: EventLog; redactions: Redactions }> {
  const redactions = new Redactions();
  await redactions.load(log);
  return { log: new MaskedLog(log, redactions), redactions };
}

/** Call it once the subscription is open, so that no redaction falls between the two, and before anything reads. */
export async function followRedactions(
  redactions: Redactions,
  log: EventLog,
  subscription: LogSubscription,
  logger: Logger,
): Promise<void> {
  redactions.on('masked', () => subscription.dropBuffer());
  subscription.on('reset', () => {
    redactions.forgetPositions();
    redactions.load(log).catch((error: unknown) => logger.error({ err: error }, 'could not load the redactions'));
  });
  await redactions.load(log);
}
