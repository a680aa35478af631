import { yieldIfBusy } from '@muster/async';
import { Clock, IdGenerator, ignoreOutage, Refused, type Origin } from '@muster/domain';
import { EventReader, Keyring, Streams, type Position, type RecordedEvent } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import type { Leaf } from '../history/history';
import { HistoryTree } from '../history/history-tree.service';
import { WorkspaceHistory } from '../history/workspace-history.service';
import { rootOf } from '../merkle/merkle';
import { MAX_FAULTS, signerFault, type Fault } from '../verification/faults';
import { HistoryVerifier, type Verification, type VerifierOptions } from '../verification/history-verifier';
import { recordSealIfNew } from './seal.decisions';
import { sealStream, type Seal, type SealSummary } from './seal.events';
import { newestSeal } from './seal.queries';
import { publicKeysOf, withSignature } from './signatures';

interface Checked {
  verification: Verification;
  root: string;
  position: Position;
}

/** Verifies a workspace's history, and signs its root. The events always come from the log. */
@Injectable()
export class Sealer {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly history: WorkspaceHistory,
    private readonly tree: HistoryTree,
    private readonly keyring: Keyring,
    private readonly clock: Clock,
    private readonly ids: IdGenerator,
  ) {}

  /** A fault is confirmed without the index, so that damage to MongoDB cannot make a sound history fail. */
  async verify(workspaceId: string, seal?: Seal, ended?: AbortSignal): Promise<Checked> {
    const options = { seal, trustedKeys: publicKeysOf(this.keyring) };
    const lost: Fault[] = [];
    const onLost = ({ id, stream, revision }: Leaf): void => {
      const message = `${stream} has lost the event ${id} at revision ${revision}.`;
      if (lost.length < MAX_FAULTS) lost.push({ code: 'cut', message, stream, revision });
    };
    const indexed = await check(this.history.events(workspaceId, { onLost }), options, ended);
    if (indexed.verification.ok && lost.length === 0) return indexed;

    const scanned = await check(this.history.scan(workspaceId), options, ended);
    const { ok, faults } = scanned.verification;
    if (ok) await this.tree.rebuild();
    // A root shows only that something is gone. The index still knows what.
    else
      faults.push(
        ...lost.filter(({ stream }) => !faults.some((fault) => fault.code !== 'changed' && fault.stream === stream)),
      );
    return scanned;
  }

  /** Checks the whole history, against every earlier seal. */
  async sealAll(workspaceId: string, ended?: AbortSignal): Promise<SealSummary> {
    const checked = await this.verify(workspaceId, undefined, ended);
    const { faults } = checked.verification;
    if (faults.length === 0) return this.sign(workspaceId, checked);
    const causes = faults.slice(0, 3).map(({ message }) => message);
    throw Refused.conflict('history_broken', `A broken history is not sealed. ${causes.join(' ')}`);
  }

  /** Checks only what was added since the last seal, and stores a seal that extends it. */
  async sealChanges(workspaceId: string, origin: Origin, ended?: AbortSignal): Promise<void> {
    const checked = await this.checkSinceLastSeal(workspaceId, ended);
    const seal = checked ? this.sign(workspaceId, checked) : await this.sealAll(workspaceId, ended);
    await this.streams.execute(sealStream, { workspaceId }, origin, (last) => recordSealIfNew(last, seal));
  }

  private async checkSinceLastSeal(workspaceId: string, ended?: AbortSignal): Promise<Checked | undefined> {
    const [last, trustedKeys] = [await newestSeal(this.reader, workspaceId), publicKeysOf(this.keyring)];
    if (last?.root === undefined || last.workspaceId !== workspaceId || signerFault('seal', last, trustedKeys))
      return undefined;
    const [edge] = (await this.tree.edgesOf({ workspaceId }, [[0, last.events]]).catch(ignoreOutage)) ?? [];
    if (!edge || rootOf(edge) !== last.root) return undefined;

    const lost: Leaf[] = [];
    const events = this.history.events(workspaceId, { skip: last.events, onLost: (leaf) => lost.push(leaf) });
    const checked = await check(events, { trustedKeys, after: { events: last.events, edge } }, ended);
    return checked.verification.ok && lost.length === 0 ? checked : undefined;
  }

  private sign(workspaceId: string, { verification: { events }, root, position }: Checked): SealSummary {
    const time = this.clock.now().toISOString();
    return withSignature({ id: this.ids.next(), workspaceId, time, position, events, root }, this.keyring);
  }
}

async function check(
  events: AsyncIterable<RecordedEvent>,
  options: VerifierOptions,
  ended?: AbortSignal,
): Promise<Checked> {
  const verifier = new HistoryVerifier(options);
  let position = '';
  for await (const event of events) {
    ended?.throwIfAborted();
    verifier.add(event);
    position = event.position;
    await yieldIfBusy();
  }
  return { verification: verifier.finish(), root: verifier.root, position };
}
