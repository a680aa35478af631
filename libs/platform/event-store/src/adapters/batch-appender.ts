import { randomUUID } from 'node:crypto';
import type { EventStoreDBClient, Position } from '@eventstore/db-client';
import { unpackToCommandError } from '@eventstore/db-client/dist/streams/appendToStream/unpackError';
import { createStreamIdentifier, createUUID, parseUUID } from '@eventstore/db-client/dist/utils';
import { Empty, UUID } from '@eventstore/db-client/generated/shared_pb';
import { StreamsClient } from '@eventstore/db-client/generated/streams_grpc_pb';
import { BatchAppendReq, type BatchAppendResp } from '@eventstore/db-client/generated/streams_pb';
import { NO_STREAM, type Append, type EncodedAppend } from '../event-log';
import { internalsOf } from './client-internals';
import type { CallAttempt } from './eventstore-connection';

/** After a failure, plain Append calls are used for this long, because only they discover a new leader. */
const SUSPEND_MS = 5_000;

/** gRPC sends one message per call in each turn of the event loop, so a single call would be a bottleneck. */
const CALLS = 8;

type Call = ReturnType<StreamsClient['batchAppend']>;

interface Channel {
  calls: Promise<Call>[];
  waiting: Map<string, (answer: BatchAppendResp | Error) => void>;
}

/**
 * Sends appends over a few long-lived BatchAppend calls. The client's own version is unsafe: one failure ends the
 * appends of every connection, and a late reply crashes the process.
 */
export class BatchAppender {
  private channel?: Channel;
  private failedAt = -Infinity;
  private sent = 0;

  constructor(private readonly client: EventStoreDBClient) {}

  get isSuspended(): boolean {
    return performance.now() - this.failedAt < SUSPEND_MS;
  }

  async append(append: EncodedAppend, attempt: CallAttempt): Promise<{ position?: Position }> {
    const [channel, id] = [(this.channel ??= this.open()), randomUUID()];
    attempt.onAbandoned = () => this.fail(channel, new Error('The append was abandoned.'));
    const answer = await new Promise<BatchAppendResp | Error>((resolve) => {
      channel.waiting.set(id, resolve);
      (channel.calls[this.sent++ % CALLS] as Promise<Call>)
        .then((call) => call.write(toRequest(append, id)))
        .catch((error: unknown) => this.fail(channel, error as Error));
    });
    channel.waiting.delete(id);
    if (answer instanceof Error) throw answer;
    return this.outcomeOf(answer, append);
  }

  private outcomeOf(answer: BatchAppendResp, { stream }: Append): { position?: Position } {
    const refusal = answer.getError();
    if (refusal) {
      const isConflict = refusal.getDetails()?.getTypeName() === 'event_store.client.WrongExpectedVersion';
      if (!isConflict) this.failedAt = performance.now();
      throw unpackToCommandError(refusal, stream);
    }
    const at = answer.getSuccess()?.getPosition();
    return {
      position: at && { commit: BigInt(at.getCommitPosition()), prepare: BigInt(at.getPreparePosition()) },
    };
  }

  private open(): Channel {
    const client = internalsOf(this.client);
    const create = client.GRPCStreamCreator(StreamsClient, 'batchAppend', (streams) =>
      streams
        .batchAppend(...client.callArguments({ requiresLeader: true }, { deadline: Infinity }))
        .on('data', (answer: BatchAppendResp) => {
          const id = answer.getCorrelationId();
          if (id) channel.waiting.get(parseUUID(id))?.(answer);
        })
        .on('error', (error) => this.fail(channel, error))
        .on('end', () => this.fail(channel, new Error('The server ended the call.'))),
    );
    const channel: Channel = { calls: Array.from({ length: CALLS }, create), waiting: new Map() };
    return channel;
  }

  private fail(channel: Channel, cause: Error): void {
    if (this.channel !== channel) return;
    this.channel = undefined;
    this.failedAt = performance.now();
    for (const settle of channel.waiting.values()) settle(new Error('The append call broke.', { cause }));
    for (const opened of channel.calls) opened.then((call) => call.cancel()).catch(() => undefined);
  }
}

function toRequest({ stream, expectedRevision, events }: EncodedAppend, id: string): BatchAppendReq {
  const options = new BatchAppendReq.Options().setStreamIdentifier(createStreamIdentifier(stream));
  if (expectedRevision === NO_STREAM) options.setNoStream(new Empty());
  else options.setStreamPosition(String(expectedRevision));
  return new BatchAppendReq()
    .setCorrelationId(createUUID(id))
    .setOptions(options)
    .setProposedMessagesList(events.map(toMessage))
    .setIsFinal(true);
}

function toMessage({ id, type, data, metadata }: EncodedAppend['events'][number]): BatchAppendReq.ProposedMessage {
  const message = new BatchAppendReq.ProposedMessage()
    .setId(new UUID().setString(id))
    .setData(Buffer.from(data))
    .setCustomMetadata(Buffer.from(metadata));
  message.getMetadataMap().set('type', type).set('content-type', 'application/json');
  return message;
}
