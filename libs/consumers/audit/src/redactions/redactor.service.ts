import { OrgService } from '@muster/agents';
import { chunks, sleep } from '@muster/async';
import { Clock, ignoreOutage, Refused, systemActor, type Origin } from '@muster/domain';
import {
  EventReader,
  Keyring,
  LOG_TIMEOUT_MS,
  LogSubscription,
  logUnavailable,
  Streams,
  type Position,
  type RequestAttempt,
} from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { Sealer } from '../seals/sealer.service';
import { withSignature } from '../seals/signatures';
import { MaskFinder } from './mask-finder.service';
import { listRedactedWorkspace, recordRedaction, TextSearch } from './redaction.decisions';
import { redactedWorkspacesStream, redactionStream } from './redaction.events';

const MASKS_PER_PART = 100;

/** Time for the other processes to hear of a redaction. Until they do, they can copy the text into new events. */
const SPREAD_MS = 500;
const MAX_ROUNDS = 4;

/** A large installation takes longer to rebuild, and the workspace's lists answer 503 meanwhile. */
const REBUILD_WAIT_MS = 15_000;

@Injectable()
export class Redactor {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly subscription: LogSubscription,
    private readonly projections: Projections,
    private readonly finder: MaskFinder,
    private readonly org: OrgService,
    private readonly sealer: Sealer,
    private readonly keyring: Keyring,
    private readonly clock: Clock,
  ) {}

  async redact(
    caller: Caller,
    { id, origin: given }: RequestAttempt,
    search: TextSearch,
    reason: string,
  ): Promise<void> {
    const { workspaceId } = caller;
    const origin = { ...given, actor: { ...given.actor, name: search.mask(given.actor.name) } };
    const statement = {
      id,
      workspaceId,
      time: this.clock.now().toISOString(),
      by: caller.actor.id,
      reason: search.mask(reason),
    };
    // An open intent holds an event that is not stored yet, and so could not be listed.
    await this.org.loadSettled(workspaceId, origin);
    await this.streams.latest(redactionStream, { workspaceId });
    let revision = await this.streams.revision(redactionStream, { workspaceId });

    let after: Position | undefined;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      await this.catchUp();
      const { masks, position } = await this.finder.find(workspaceId, search, after);
      if (masks.length === 0) break;
      await this.list(workspaceId, origin);
      for (const part of chunks(masks, MASKS_PER_PART)) {
        const signed = withSignature({ ...statement, masks: part }, this.keyring);
        ({ revision } = await this.streams.execute(redactionStream, { workspaceId }, origin, (_, context) =>
          recordRedaction(context.revision, revision, signed),
        ));
      }
      after = position;
      await sleep(SPREAD_MS);
    }
    if (after !== undefined) await this.finish(workspaceId, origin);
  }

  private async catchUp(): Promise<void> {
    if (!(await this.subscription.waitUntilReached(await this.reader.lastPosition(), LOG_TIMEOUT_MS)))
      throw logUnavailable(new Error('The subscription is behind.'));
  }

  private async list(workspaceId: string, origin: Origin): Promise<void> {
    await this.streams.execute(redactedWorkspacesStream, { workspaceId: null }, origin, (listed) =>
      listRedactedWorkspace(listed, workspaceId),
    );
  }

  /** The redaction holds whether or not these succeed. The seal puts it in the hands of witnesses at once. */
  private async finish(workspaceId: string, origin: Origin): Promise<void> {
    await this.sealer.sealChanges(workspaceId, { ...origin, actor: systemActor('seals') }).catch((error: unknown) => {
      if (!(error instanceof Refused)) ignoreOutage(error);
    });
    const waited = AbortSignal.timeout(REBUILD_WAIT_MS);
    while ((await this.projections.areMasked(workspaceId).catch(ignoreOutage)) === false && (await sleep(100, waited)));
  }
}
