import type { EventAddress } from '@muster/event-store';

/** A holder that has not renewed for this long is replaced. */
export const LEASE_MS = 3_000;

/** The exclusive right to run one partition of a projector, or one job. */
export interface Lease {
  _id: string;
  /** The process that has it, or had it last. */
  holder: string;
  epoch: number;
  isExpired: boolean;
  /** Events at which the holder is blocked. */
  unreadable?: EventAddress[];
  /** Another process has asked for it, so the holder must not renew. */
  isWanted?: boolean;
}

/** The projector's lease or its checkpoint has passed to another process, or the database was dropped. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/**
 * Of one projection's leases, the one that a process should ask for, if it has at least two fewer than another. All who
 * ask pick the same lease, and none asks while one is changing hands, so the shares even out without overshooting.
 */
export function leaseToTakeOver(group: (Lease | undefined)[], holder: string): Lease | undefined {
  const held = group.filter((lease): lease is Lease => lease !== undefined && !lease.isExpired && !lease.isWanted);
  if (held.length < group.length) return undefined;
  const shareOf = (process: string): number => held.filter((lease) => lease.holder === process).length;
  const largest = Math.max(...held.map((lease) => shareOf(lease.holder)));
  return largest - shareOf(holder) < 2 ? undefined : held.findLast((lease) => shareOf(lease.holder) === largest);
}
