import type { AnyStreamKind } from '@muster/kernel';
import { exportStream } from './exports';
import { refusalStream } from './refusals';
import { sealHeadsStream, sealStream } from './seal';

export const AUDIT_STREAMS: readonly AnyStreamKind[] = [
  refusalStream,
  exportStream,
  sealStream,
  sealHeadsStream,
];
