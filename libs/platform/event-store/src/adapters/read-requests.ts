import { createStreamIdentifier } from '@eventstore/db-client/dist/utils';
import { Empty } from '@eventstore/db-client/generated/shared_pb';
import { ReadReq } from '@eventstore/db-client/generated/streams_pb';
import { parsePosition, type Position, type ReadOptions } from '../event-log';

const { Options } = ReadReq;

/** The server sends a checkpoint, which Muster has no use for, after this many events that the filter has dropped. */
const SEARCH_WINDOW = 1_024;

export function streamRequest(stream: string, { from, limit, backwards }: ReadOptions<number>): ReadReq {
  const start = new Options.StreamOptions().setStreamIdentifier(createStreamIdentifier(stream));
  if (from !== undefined) start.setRevision(String(from));
  else if (backwards) start.setEnd(new Empty());
  else start.setStart(new Empty());
  return toRequest(pageOf(limit, backwards).setStream(start));
}

export function allRequest({ from, limit, backwards }: ReadOptions<Position>): ReadReq {
  return toRequest(pageOf(limit, backwards).setAll(startInAll(from, backwards)));
}

/** Without a prefix, it asks for all events but the server's own. */
export function subscriptionRequest(after: Position | undefined, prefix: string): ReadReq {
  const filter = new Options.FilterOptions().setMax(SEARCH_WINDOW).setCheckpointintervalmultiplier(1);
  if (prefix) filter.setStreamIdentifier(new Options.FilterOptions.Expression().setPrefixList([prefix]));
  else filter.setEventType(new Options.FilterOptions.Expression().setRegex('^[^$].*'));
  return toRequest(
    new Options().setAll(startInAll(after)).setSubscription(new Options.SubscriptionOptions()).setFilter(filter),
  );
}

function pageOf(limit: number, backwards = false): ReadReq.Options {
  const { BACKWARDS, FORWARDS } = Options.ReadDirection;
  return new Options()
    .setCount(String(limit))
    .setReadDirection(backwards ? BACKWARDS : FORWARDS)
    .setNoFilter(new Empty());
}

function startInAll(position: Position | undefined, backwards = false): ReadReq.Options.AllOptions {
  const start = new Options.AllOptions();
  if (position === undefined) return backwards ? start.setEnd(new Empty()) : start.setStart(new Empty());
  const { commit, prepare } = parsePosition(position);
  return start.setPosition(
    new Options.Position().setCommitPosition(String(commit)).setPreparePosition(String(prepare)),
  );
}

function toRequest(options: ReadReq.Options): ReadReq {
  return new ReadReq().setOptions(options.setUuidOption(new Options.UUIDOption().setString(new Empty())));
}
