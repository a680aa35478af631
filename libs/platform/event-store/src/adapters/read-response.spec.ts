import { createStreamIdentifier, createUUID } from '@eventstore/db-client/dist/utils';
import { ReadResp } from '@eventstore/db-client/generated/streams_pb';
import { toPosition } from '../event-log';
import { decodeReadResponse } from './read-response';

const ID = '0193e5a0-7c1b-7def-8a42-5b6c7d8e9f00';

const decoded = (response) => decodeReadResponse(Buffer.from(response.serializeBinary()));

it.each([
  [0, 0n, 0n],
  [7, 2n ** 62n + 3n, 2n ** 53n + 1n],
])("reads what the client's own messages encode, at revision %d", (revision, commit, prepare) => {
  const [stream, data, metadata] = ['agent-é', '{"name":"Zoë 🚀"}', '\uFEFF{}'];
  const event = new ReadResp.ReadEvent.RecordedEvent()
    .setId(createUUID(ID))
    .setStreamIdentifier(createStreamIdentifier(stream))
    .setStreamRevision(String(revision))
    .setCommitPosition(String(commit))
    .setPreparePosition(String(prepare))
    .setData(Buffer.from(data))
    .setCustomMetadata(Buffer.from(metadata));
  event.getMetadataMap().set('created', '1').set('type', 'AgentCreated');
  const response = new ReadResp().setEvent(new ReadResp.ReadEvent().setEvent(event).setCommitPosition(String(commit)));

  expect(decoded(response)).toEqual({
    event: { id: ID, stream, revision, type: 'AgentCreated', position: toPosition(commit, prepare), data, metadata },
  });
});

it("finds no event in the server's other messages", () => {
  const others = [
    new ReadResp().setStreamNotFound(new ReadResp.StreamNotFound().setStreamIdentifier(createStreamIdentifier('a'))),
    new ReadResp().setCheckpoint(new ReadResp.Checkpoint().setCommitPosition('5').setPreparePosition('5')),
    new ReadResp().setCaughtUp(new ReadResp.CaughtUp()),
  ];
  expect(others.map(decoded)).toEqual([{}, {}, {}]);
});
