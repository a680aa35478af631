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
  /** For when there is time to wait. The streams without a snapshot of that version are left out. */
  abstract loadMany(streams: string[], version: number): Promise<Map<string, Snapshot>>;
  abstract save(stream: string, version: number, snapshot: Snapshot): void;
  /** Sends what has been saved without further delay. */
  abstract flush(): Promise<void>;
  abstract discard(streams: string[]): void;
}
