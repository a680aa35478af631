import { anyText, Integer, NestedList, optional, Text, type TextRule } from '@muster/http';
import type { Seal, StreamHead } from './seal.events';

const MAX_HEADS = 10_000_000;
export const HASH: TextRule = { expected: 'a SHA-256 in lower-case hex', max: 64, pattern: /^[0-9a-f]{64}$/ };

const TEXT = anyText(1024);

class StreamHeadFields implements StreamHead {
  @Text(TEXT) stream!: string;
  @Integer(0, Number.MAX_SAFE_INTEGER) revision!: number;
  @Text(TEXT) hash!: string;
}

/** Checks only the shape. The signature is checked by `HistoryVerifier`. */
export class SealFields implements Seal {
  @Text(TEXT) id!: string;
  @Text(TEXT) workspaceId!: string;
  @Text(TEXT) time!: string;
  @Text(TEXT) position!: string;
  @Integer(0, Number.MAX_SAFE_INTEGER) events!: number;
  @Text(HASH, optional) root?: string;
  @Text(TEXT, optional) orderHash?: string;
  @NestedList(StreamHeadFields, MAX_HEADS, optional) heads?: StreamHead[];
  @Text(TEXT) keyId!: string;
  @Text(TEXT) publicKey!: string;
  @Text(TEXT) signature!: string;
}
