import { agentStreamKey, type Agent } from '@muster/agents';
import { Clock, IdGenerator, ignoreOutage, Refused, type Origin } from '@muster/domain';
import { Idempotency, Streams, type Freshness, type RequestAttempt } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { activityStream } from '../activity';
import { CapService } from '../budgets/cap.service';
import type { CapPlan } from '../budgets/caps';
import type { Spender } from '../pools/pool';
import { PoolService } from '../pools/pool.service';
import { PriceService } from '../prices/price.service';
import { RunIndex } from '../run-index/run-index.service';
import { newRun } from '../runs/run';
import { CancelService } from '../stopping/cancel.service';
import { assertNotHalted } from '../stopping/directive';
import { StopService } from '../stopping/stop.service';
import { HoldFinder } from './hold-finder.service';
import { sizeHold, type HoldRequest, type HoldSize } from './hold-size';
import { grantHold } from './hold.decisions';
import type { Hold } from './hold.events';

export const DEFAULT_TTL_SECONDS = 600;

interface Quote {
  plan: CapPlan;
  spender: Required<Spender>;
  size: HoldSize;
}

/**
 * Grants a hold in up to three streams, which share no transaction. The run's tree and the agent's pool reserve first,
 * and the agent's own stream last. So a crash can leave too much reserved until it expires, but never too little.
 */
@Injectable()
export class HoldGranter {
  constructor(
    private readonly streams: Streams,
    private readonly idempotency: Idempotency,
    private readonly runIndex: RunIndex,
    private readonly finder: HoldFinder,
    private readonly caps: CapService,
    private readonly pools: PoolService,
    private readonly prices: PriceService,
    private readonly stops: StopService,
    private readonly cancellations: CancelService,
    private readonly clock: Clock,
    private readonly ids: IdGenerator,
  ) {}

  /** `freshness` must show every write that was acknowledged before the request. */
  async grant(caller: Caller, agent: Agent, runId: string, request: HoldRequest, freshness: Freshness): Promise<Hold> {
    const key = agentStreamKey(agent);
    const [activity] = await Promise.all([
      this.streams[freshness](activityStream, key),
      this.stops.assertNoEmergency(key.workspaceId, freshness),
    ]);
    const run = (await this.runIndex.findIn(key, runId, activity.recent)).run ?? newRun(runId, this.clock.now());
    assertNotHalted(agent, run);

    const retry = (await this.idempotency.isRetry(caller)) ? await this.idempotency.begin(caller) : undefined;
    const call = callKey(caller, runId, request);
    const earlier = retry?.claim
      ? await this.finder.grantedTo(key, retry.claim)
      : activity.holds.find(({ requestId }) => requestId === call);
    if (earlier) return earlier;

    // The quote comes before the key is claimed, so that a caller who waits for room adds nothing to the log.
    const quote = await this.quote(caller, agent, { key, activity, run }, request, freshness);
    const since = await this.streams.revision(activityStream, key);
    const claiming = retry ? Promise.resolve(retry) : this.idempotency.begin(caller, since);
    return this.reserveAndGrant(caller, claiming, agent, request, quote);
  }

  /** Sizes the hold by the state of now. Each stream checks again when it decides. */
  private async quote(
    origin: Origin,
    agent: Agent,
    spender: Required<Spender>,
    request: HoldRequest,
    freshness: Freshness,
  ): Promise<Quote> {
    const { key, activity, run } = spender;
    const [plan, prices] = await Promise.all([
      this.caps.planFor(agent, activity, run, freshness),
      request.cents === undefined ? this.prices.priceListFor(agent, freshness) : undefined,
    ]);
    for (const { pool } of plan.pools) await this.pools.endExpiredReservations(key.workspaceId, pool, origin);

    const usages = await this.caps.usagesOf(plan, spender, this.clock.now(), freshness);
    return { plan, spender, size: sizeHold(request, prices?.(request.modelId ?? run.modelId, request), usages) };
  }

  private async reserveAndGrant(
    caller: Caller,
    claiming: Promise<RequestAttempt>,
    agent: Agent,
    { callId, modelId, tags, version, ttlSeconds = DEFAULT_TTL_SECONDS }: HoldRequest,
    { plan, spender, size }: Quote,
  ): Promise<Hold> {
    const wanted = {
      ...size,
      runId: spender.run.id,
      expiresAt: new Date(this.clock.now().getTime() + ttlSeconds * 1000).toISOString(),
      modelId: modelId ?? null,
      budgetPolicyId: plan.terms.policy?.id ?? null,
      pools: plan.pools.map(({ pool }) => pool),
      reservationId: this.ids.next(),
    };
    const { reservationId: id, runId, cents, expiresAt } = wanted;
    const undo = (): Promise<void> => this.pools.endReservations(id, wanted.pools, spender, caller).catch(ignoreOutage);
    const context = { terms: plan.terms, silenceTimeoutMinutes: agent.definition.silenceTimeoutMinutes };
    const reserve = async (): Promise<void> => {
      for (const { pool, caps } of plan.pools)
        await this.pools.reserve({ id, agentId: agent.id, pool, cents, expiresAt }, caps, spender, caller);
    };

    try {
      // Side by side, the claim and a reservation share one sync to disk. Both must end before anything is undone.
      const reserving = reserve();
      await Promise.allSettled([claiming, reserving]);
      const [{ id: attemptId, origin }] = await Promise.all([claiming, reserving]);
      const requestId = callKey(caller, runId, { callId }) ?? attemptId;
      const { result } = await this.streams.execute(activityStream, spender.key, origin, {
        load: this.stops.unlessEmergency(agent.workspaceId, await this.runIndex.prepareLookup(spender.key, runId)),
        decide: (activity, { now, revision }, known) =>
          grantHold(
            activity,
            { known, now, revision, ...context },
            { hold: { ...wanted, requestId }, caps: plan.own, facts: { tags, version } },
          ),
      });
      if (result.hold.reservationId !== id) await undo();
      if (result.isRevived) await this.cancellations.afterRevival(origin, spender.key, result.run);
      return result.hold;
    } catch (error) {
      // After an outage the hold may have been stored, so its reservations must stay.
      if (error instanceof Refused) await undo();
      throw error;
    }
  }
}

/** What tells a retry that has a `callId`. An Idempotency-Key goes before it. */
function callKey({ idempotency }: Caller, runId: string, { callId }: HoldRequest): string | undefined {
  return idempotency || callId === undefined ? undefined : `${runId}:${callId}`;
}
