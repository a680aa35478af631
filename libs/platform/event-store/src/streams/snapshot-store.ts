export interface Snapshot {
  revision: number;
  /** The hash of the event at that revision. A snapshot is used only if the log still has that event. */
  hash: string;
  json: string;
  /** How many masks its stream's events had. */
  masks?: number;
}

/** A disposable cache of folded states. A slow or failed load counts as a miss. */
export abstract class SnapshotStore {
  abstract load(stream: string, version: number): Promise<Snapshot | undefined>;
  abstract save(stream: string, version: number, snapshot: Snapshot): void;
  abstract discard(streams: string[]): void;
}
