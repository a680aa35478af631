import { activityStream, type ActivityEvent } from '@muster/activity';
import { streamName, type AgentKey, type StoredEvent } from '@muster/domain';
import { chainEvent, isLogOutage, NO_STREAM, type ChainEnd, type EventLog } from '@muster/event-store';
import pRetry from 'p-retry';
import { v7 as uuidV7 } from 'uuid';

const RUNNER = { kind: 'service', id: 'runner', name: 'Runner' } as const;

/** Writes straight into the log, which is many times quicker than reporting. The agents must have no runs yet. */
export class ActivityWriter {
  private readonly ends = new Map<string, ChainEnd>();

  constructor(private readonly log: EventLog) {}

  async append(key: AgentKey, decided: ActivityEvent[], time: Date): Promise<StoredEvent<ActivityEvent>[]> {
    const stream = streamName(activityStream.category, key);
    let end = this.ends.get(stream) ?? { stream, revision: NO_STREAM, hash: null };
    const expectedRevision = end.revision;
    const origin = { actor: RUNNER, correlationId: uuidV7(), causationId: uuidV7() };
    const events = decided.map((event) => {
      const stored = chainEvent(activityStream, event, uuidV7(), end, { key, origin, time });
      end = { stream, revision: stored.revision, hash: stored.metadata.hash };
      return stored;
    });
    // A short stall of the log should not end a long fill. The same ids are stored once.
    await pRetry(() => this.log.append({ stream, expectedRevision, events }), {
      retries: 3,
      shouldRetry: ({ error }) => isLogOutage(error),
    });
    this.ends.set(stream, end);
    return events;
  }
}
