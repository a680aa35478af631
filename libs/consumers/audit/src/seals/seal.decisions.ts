import type { SealEvent, SealSummary } from './seal.events';

/** A seal adds nothing if the last one already covers its events, but for that seal's own. */
export function recordSealIfNew(last: SealSummary | null, seal: SealSummary): SealEvent[] {
  return last?.root !== undefined && seal.events <= last.events + 1 ? [] : [{ type: 'SealIssued', data: seal }];
}
