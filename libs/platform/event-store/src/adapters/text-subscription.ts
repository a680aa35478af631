import type { BaseOptions, EventStoreDBClient } from '@eventstore/db-client';
import { Subscription } from '@eventstore/db-client/dist/streams/utils/Subscription';
import { parseUUID } from '@eventstore/db-client/dist/utils';
import { Empty, type UUID } from '@eventstore/db-client/generated/shared_pb';
import { StreamsClient } from '@eventstore/db-client/generated/streams_grpc_pb';
import { ReadReq, type ReadResp } from '@eventstore/db-client/generated/streams_pb';
import { parsePosition, toPosition, type Position } from '../event-log';
import { internalsOf } from './client-internals';
import type { StoredText } from './stored-text';

const { AllOptions, FilterOptions, Position: RequestPosition, SubscriptionOptions, UUIDOption } = ReadReq.Options;

/** The server sends a checkpoint, which Muster has no use for, after this many events that the filter has dropped. */
const SEARCH_WINDOW = 1_024;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Like the client's `subscribeToAll`, but it leaves each event's JSON as text, for whoever needs it to parse. */
export function subscribeToText(
  eventStore: EventStoreDBClient,
  options: BaseOptions,
  after: Position | undefined,
  prefix: string,
): Subscription<{ event?: StoredText }> {
  const client = internalsOf(eventStore);
  const open = client.GRPCStreamCreator(StreamsClient, 'subscribeToAll', (streams) =>
    streams.read(toRequest(after, prefix), ...client.callArguments(options, { deadline: Infinity })),
  );
  return new Subscription(open, (read: ReadResp.ReadEvent) => ({ event: toText(read.getEvent()) }), {});
}

function toRequest(after: Position | undefined, prefix: string): ReadReq {
  const [all, filter] = [new AllOptions(), new FilterOptions()];
  if (after === undefined) all.setStart(new Empty());
  else {
    const { commit, prepare } = parsePosition(after);
    all.setPosition(new RequestPosition().setCommitPosition(String(commit)).setPreparePosition(String(prepare)));
  }
  if (prefix) filter.setStreamIdentifier(new FilterOptions.Expression().setPrefixList([prefix]));
  else filter.setEventType(new FilterOptions.Expression().setRegex('^[^$].*'));

  const options = new ReadReq.Options()
    .setAll(all)
    .setSubscription(new SubscriptionOptions())
    .setUuidOption(new UUIDOption().setString(new Empty()))
    .setFilter(filter.setMax(SEARCH_WINDOW).setCheckpointintervalmultiplier(1));
  return new ReadReq().setOptions(options);
}

function toText(record: ReadResp.ReadEvent.RecordedEvent | undefined): StoredText | undefined {
  return (
    record && {
      stream: utf8.decode(record.getStreamIdentifier()?.getStreamName_asU8()),
      revision: Number(record.getStreamRevision()),
      id: parseUUID(record.getId() as UUID),
      type: record.getMetadataMap().get('type') ?? '',
      position: toPosition(BigInt(record.getCommitPosition()), BigInt(record.getPreparePosition())),
      data: utf8.decode(record.getData_asU8()),
      metadata: utf8.decode(record.getCustomMetadata_asU8()),
    }
  );
}
