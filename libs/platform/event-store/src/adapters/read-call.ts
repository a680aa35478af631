import { convertToCommandError } from '@eventstore/db-client/dist/utils';
import { StreamsClient, StreamsService } from '@eventstore/db-client/generated/streams_grpc_pb';
import type { ReadReq } from '@eventstore/db-client/generated/streams_pb';
import { internalsOf } from './client-internals';
import type { CallAttempt, EventStoreConnection } from './eventstore-connection';
import { decodeReadResponse, type ReadResponse } from './read-response';
import type { StoredText } from './stored-text';

type Call = AsyncIterable<ReadResponse> & { cancel(): void };

/** The events of one Read call, with back-pressure. A call that breaks or is abandoned throws, and never just ends. */
export async function* readEvents(
  connection: EventStoreConnection,
  request: ReadReq,
  attempt: CallAttempt,
): AsyncGenerator<StoredText> {
  const opening = open(connection, request);
  const cancel = (): void => void opening.then((call) => call.cancel()).catch(() => undefined);
  let ended = false;
  try {
    // Opening waits for the discovery of a node, which may outlast the attempt.
    const call = await new Promise<Call>((resolve, reject) => {
      attempt.onAbandoned = () => {
        reject(new Error('The call was abandoned.'));
        cancel();
      };
      opening.then(resolve, reject);
    });
    for await (const { event } of call) {
      attempt.onData?.();
      if (event) yield event;
    }
    ended = true;
  } catch (error) {
    throw convertToCommandError(error as Error);
  } finally {
    if (!ended) cancel();
  }
}

function open({ client, callOptions }: EventStoreConnection, request: ReadReq): Promise<Call> {
  const internals = internalsOf(client);
  const { path, requestSerialize } = StreamsService.read;
  return internals.GRPCStreamCreator(StreamsClient, 'read', (streams) => {
    const options = internals.callArguments(callOptions, { deadline: Infinity });
    const call = streams.makeServerStreamRequest(path, requestSerialize, decodeReadResponse, request, ...options);
    // gRPC only emits the error, so a reader that began later would take the call for complete.
    return call.on('error', (error) => call.destroy(error));
  })();
}
