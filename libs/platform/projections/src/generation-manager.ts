import type { LogSubscription, Redactions } from '@muster/event-store';
import type { Logger } from '@muster/logging';
import type { CheckpointStore } from './checkpoint-store';
import { awaitsIndexes, isRebuilt, predatesRedaction, type GenerationRole, type Progress } from './generation';
import { IndexBuilder } from './index-builder';
import type { PartitionCheckpoint } from './partition-checkpoint';
import { holdsText, type AnyProjection } from './projection';

export interface GenerationServices {
  projection: AnyProjection;
  partition: number;
  checkpoints: CheckpointStore;
  subscription: LogSubscription;
  redactions: Redactions;
  logger: Logger;
}

/** Takes a projection's generations through their life: begun, loaded, indexed and switched to. */
export class GenerationManager {
  private readonly openedIds = new Set<string>();
  private readonly indexes: IndexBuilder;

  constructor(
    private readonly services: GenerationServices,
    private readonly checkpoint: PartitionCheckpoint,
  ) {
    this.indexes = new IndexBuilder(services.checkpoints);
  }

  /** Returns the partition's generations, ready to be written. Any partition replaces one that can no longer serve. */
  async refresh(): Promise<Progress> {
    const { checkpoints, subscription, logger, projection, redactions } = this.services;
    const progress = await this.checkpoint.refresh();
    if (holdsText(projection) && predatesRedaction(progress.next ?? progress.live, redactions.latest())) {
      await checkpoints.restartRebuild(progress);
      return this.refresh();
    }

    for (const generation of [progress.live, progress.next]) {
      if (!generation || this.openedIds.has(generation.id)) continue;
      if (generation.checkpoint && !(await subscription.logContains(generation.checkpoint))) {
        logger.warn({ projection: checkpoints.id }, 'the log no longer holds the checkpoint; rebuilding from the log');
        await checkpoints.startOver(progress);
        return this.refresh();
      }
      await this.indexes.open(generation);
      this.openedIds.add(generation.id);
    }
    return progress;
  }

  /** The first partition takes the steps that wait for all. After a step it returns true, and needs a refresh. */
  async takeNextStep(progress: Progress): Promise<boolean> {
    if (this.services.partition !== 0) return false;
    return (await this.index(progress, 'live')) || (await this.index(progress, 'next')) || this.switchOver(progress);
  }

  private async index(progress: Progress, role: GenerationRole): Promise<boolean> {
    const loaded = progress[role];
    const isLoaded = ({ [role]: own }: Progress): boolean => own !== undefined && awaitsIndexes(own);
    if (!loaded || !(await this.holdsForAll(isLoaded, progress)) || !this.indexes.areBuilt(loaded)) return false;
    await this.checkpoint.advance(role, loaded, { ...loaded, loadUpTo: undefined });
    return true;
  }

  private async switchOver(progress: Progress): Promise<boolean> {
    const { next } = progress;
    if (!next || !(await this.holdsForAll(isRebuilt, progress))) return false;
    await this.checkpoint.switchTo(next, progress);
    this.services.logger.info(
      { projection: this.services.checkpoints.id, events: next.events },
      'rebuilt a projection',
    );
    return true;
  }

  private async holdsForAll(test: (progress: Progress) => boolean, own: Progress): Promise<boolean> {
    return test(own) && ((await this.services.checkpoints.read())?.every(test) ?? false);
  }
}
