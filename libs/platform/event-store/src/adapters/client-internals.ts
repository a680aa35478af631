import type { BaseOptions, EventStoreDBClient } from '@eventstore/db-client';
import type { StreamsClient } from '@eventstore/db-client/generated/streams_grpc_pb';

/** How the client opens a gRPC call on its connection. These are not public, so package.json pins its version. */
interface ClientInternals {
  GRPCStreamCreator<Call>(
    type: typeof StreamsClient,
    name: string,
    open: (streams: StreamsClient) => Call,
  ): () => Promise<Call>;
  callArguments(options: BaseOptions, call: object): Required<Parameters<StreamsClient['batchAppend']>>;
}

export function internalsOf(client: EventStoreDBClient): ClientInternals {
  return client as unknown as ClientInternals;
}
