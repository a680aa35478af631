import { parse } from 'protobufjs';
import { toPosition } from '../event-log';
import type { StoredText } from './stored-text';

/**
 * The fields of the server's `ReadResp` that Muster uses. The client's own decoder builds them all, and takes twice as
 * long for an event. Bytes and strings are the same on the wire, so the JSON arrives as text.
 */
const READ_RESPONSE = parse(`
  syntax = "proto3";
  message Response { Resolved resolved = 1; }
  message Resolved { Event event = 1; }
  message Id { string text = 2; }
  message Stream { string name = 3; }
  message Event {
    Id id = 1;
    Stream stream = 2;
    uint64 revision = 3;
    uint64 prepare = 4;
    uint64 commit = 5;
    map<string, string> headers = 6;
    string metadata = 7;
    string data = 8;
  }
`).root.lookupType('Response');

interface WireEvent extends Record<'revision' | 'prepare' | 'commit', { toBigInt(): bigint }> {
  id: { text: string };
  stream: { name: string };
  headers: { type?: string };
  metadata: string;
  data: string;
}

/** It has no event if the server says something else, such as that a stream does not exist. */
export interface ReadResponse {
  event?: StoredText;
}

export function decodeReadResponse(bytes: Buffer): ReadResponse {
  const event = (READ_RESPONSE.decode(bytes) as { resolved?: { event?: WireEvent } }).resolved?.event;
  return event ? { event: toText(event) } : {};
}

function toText({ id, stream, revision, prepare, commit, headers, metadata, data }: WireEvent): StoredText {
  return {
    stream: stream.name,
    revision: Number(revision.toBigInt()),
    id: id.text,
    type: headers.type ?? '',
    position: toPosition(commit.toBigInt(), prepare.toBigInt()),
    data,
    metadata,
  };
}
