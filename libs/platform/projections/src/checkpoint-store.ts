import { randomBytes } from 'node:crypto';
import type { EventAddress, LogPointer, Position } from '@muster/event-store';
import type { ClientSession, Collection, Db, UpdateFilter } from 'mongodb';
import { isDuplicateKey } from './mongo';
import type { AnyProjection, DocumentWithId } from './projection';

/** A workspace or agent that is held back at an unreadable event, while the checkpoint moves on. */
export interface BlockedScope {
  /** A workspace id or, for a per-agent projection, `<workspace>:<agent>`. */
  scope: string;
  /** The scope's own checkpoint. Null is the start of the log. */
  after: Position | null;
  event: EventAddress;
  cause: string;
}

/** One set of a projection's collections, and how far it has got. */
export interface Generation {
  id: string;
  checkpoint: LogPointer | null;
  events: number;
  blocked?: BlockedScope[];
  /** The position of the newest redaction when it was begun. Its documents may hold the text of any later one. */
  redactedUpTo?: Position;
}

export function predatesRedaction(generation: Generation, redaction: Position): boolean {
  return generation.checkpoint !== null && (generation.redactedUpTo ?? '') < redaction;
}

/** Reads use `live`. A rebuild fills `next`, which then takes its place. */
export type GenerationRole = 'live' | 'next';

export interface CheckpointDoc {
  _id: string;
  name: string;
  version: number;
  epoch: number;
  live: Generation;
  next?: Generation;
  retired: { id: string; at: Date }[];
  failure?: string;
  rebuildFailure?: string;
}

export const FAILURE_OF = { live: 'failure', next: 'rebuildFailure' } as const;

/** The projector's lease or its checkpoint has passed to another process, or the database was dropped. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

export function newGeneration(): Generation {
  return { id: randomBytes(4).toString('hex'), checkpoint: null, events: 0 };
}

export class CheckpointStore {
  readonly id: string;
  private readonly docs: Collection<CheckpointDoc>;

  constructor(
    readonly db: Db,
    readonly projection: Pick<AnyProjection, 'name' | 'version' | 'indexes'>,
  ) {
    this.id = `${projection.name}.v${projection.version}`;
    this.docs = db.collection('projections');
  }

  read(): Promise<CheckpointDoc | null> {
    return this.docs.findOne({ _id: this.id });
  }

  collections(generation: string): Record<string, Collection<DocumentWithId>> {
    const names = Object.keys(this.projection.indexes);
    return Object.fromEntries(names.map((name) => [name, this.db.collection(`${this.id}.${generation}.${name}`)]));
  }

  async claim(epoch: number): Promise<void> {
    const { name, version } = this.projection;
    const update = { $set: { epoch }, $setOnInsert: { name, version, live: newGeneration(), retired: [] } };
    try {
      await this.docs.updateOne({ _id: this.id, epoch: { $lte: epoch } }, update, { upsert: true });
    } catch (error) {
      throw isDuplicateKey(error) ? new LeaseLost() : error;
    }
  }

  async advance(
    epoch: number,
    role: GenerationRole,
    from: Generation,
    to: Generation,
    session: ClientSession,
  ): Promise<void> {
    const expected = { [`${role}.id`]: from.id, [`${role}.events`]: from.events };
    await this.update(epoch, expected, { $set: { [role]: to } }, session);
  }

  /** Points reads at another generation: the rebuilt one, unless that was cancelled meanwhile, or a new one. */
  async replaceLive(epoch: number, { live: old, next }: CheckpointDoc, live: Generation): Promise<void> {
    const update = {
      $set: { live },
      $unset: { next: true, failure: true, rebuildFailure: true },
      $push: { retired: { id: old.id, at: new Date() } },
    } as const;
    await this.update(epoch, { 'live.id': old.id, ...(next && { 'next.id': next.id }) }, update);
  }

  async setFailure(epoch: number, role: GenerationRole, { id }: Generation, failure?: string): Promise<void> {
    const field = FAILURE_OF[role];
    const update = failure === undefined ? { $unset: { [field]: true as const } } : { $set: { [field]: failure } };
    await this.update(epoch, { [`${role}.id`]: id }, update);
  }

  async cancelRebuild(): Promise<void> {
    await this.docs.updateOne({ _id: this.id }, { $unset: { next: true, rebuildFailure: true } });
  }

  async requestRebuild(): Promise<void> {
    await this.docs.updateOne({ _id: this.id, next: { $exists: false } }, { $set: { next: newGeneration() } });
  }

  /** Begins a rebuild, in place of any that is running. */
  async restartRebuild(epoch: number): Promise<void> {
    await this.update(epoch, {}, { $set: { next: newGeneration() }, $unset: { rebuildFailure: true } });
  }

  async forgetRetired(ids: string[]): Promise<void> {
    await this.docs.updateOne({ _id: this.id }, { $pull: { retired: { id: { $in: ids } } } });
  }

  earlierVersions(): Promise<CheckpointDoc[]> {
    return this.docs.find({ name: this.projection.name, version: { $lt: this.projection.version } }).toArray();
  }

  async remove(): Promise<void> {
    await this.docs.deleteOne({ _id: this.id });
  }

  private async update(
    epoch: number,
    expected: object,
    update: UpdateFilter<CheckpointDoc>,
    session?: ClientSession,
  ): Promise<void> {
    const { matchedCount } = await this.docs.updateOne({ _id: this.id, epoch, ...expected }, update, {
      session,
    });
    if (matchedCount === 0) throw new LeaseLost();
  }
}
