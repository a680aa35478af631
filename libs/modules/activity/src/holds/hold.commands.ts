import { AgentFinder, agentStreamKey, type AgentTarget } from '@muster/agents';
import { CommandOf, Handles } from '@muster/cqrs';
import { Refused, type AgentKey, type Origin } from '@muster/domain';
import { Streams, type DecisionContext } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import { activityStream, type Activity, type ActivityEvent } from '../activity';
import { CapService } from '../budgets/cap.service';
import type { Spender } from '../pools/pool';
import { PoolService } from '../pools/pool.service';
import { PriceService } from '../prices/price.service';
import { RunIndex } from '../run-index/run-index.service';
import type { Run } from '../runs/run';
import { RunReceipts, type ReportReceipt } from '../runs/run-receipts.service';
import { CONTINUE, type Directive } from '../stopping/directive';
import { HoldFinder } from './hold-finder.service';
import { HoldGranter } from './hold-granter.service';
import { assertValidHoldRequest, type HoldRequest } from './hold-size';
import { assertValidSettlement, releaseHold, settleHold, type FoundHold, type Settlement } from './hold.decisions';
import type { Hold } from './hold.events';
import { holdView, type GrantedHold } from './hold.queries';

export interface NewHold extends GrantedHold {
  directive: Directive;
}

type HoldTarget = AgentTarget & { runId: string; holdId: string };

export class CreateHold extends CommandOf<AgentTarget & { runId: string; request: HoldRequest }, NewHold>() {}

export class SettleHold extends CommandOf<HoldTarget & { call: Settlement }, ReportReceipt>() {}

export class ReleaseHold extends CommandOf<HoldTarget>() {}

@Injectable()
export class HoldCommands {
  constructor(
    private readonly agents: AgentFinder,
    private readonly streams: Streams,
    private readonly runIndex: RunIndex,
    private readonly granter: HoldGranter,
    private readonly finder: HoldFinder,
    private readonly caps: CapService,
    private readonly pools: PoolService,
    private readonly prices: PriceService,
    private readonly receipts: RunReceipts,
  ) {}

  @Handles(CreateHold)
  async createHold({ caller, ref, runId, request }: CreateHold): Promise<NewHold> {
    const freshness = await this.streams.upToDateFreshness();
    const agent = await this.agents.findWith(freshness, caller, ref);
    assertValidHoldRequest(request, agent);
    const hold = await this.granter.grant(caller, agent, runId, request, freshness);
    // Every cause to stop refuses a hold, so one that is granted always says to go on.
    return { ...holdView(agent.id, hold), directive: CONTINUE };
  }

  @Handles(SettleHold)
  async settleHold({ caller, ref, runId, holdId, call }: SettleHold): Promise<ReportReceipt> {
    assertValidSettlement(call);
    const agent = await this.agents.find(caller, ref, { includeDeleted: true });
    const key = agentStreamKey(agent);
    const context = {
      terms: await this.caps.termsOf(agent, 'cached'),
      prices: await this.prices.priceListFor(agent, 'cached'),
      silenceTimeoutMinutes: agent.definition.silenceTimeoutMinutes,
    };
    const { state, result } = await this.streams.execute(activityStream, key, caller, {
      load: await this.prepareLookup(key, runId, holdId),
      decide: (activity, { now }, { found, known }) => settleHold(activity, { known, now, ...context }, found, call),
    });
    await this.endReservations(result.hold, { key, activity: state, run: result.run }, caller);
    return this.receipts.after(caller, agent, state, result);
  }

  @Handles(ReleaseHold)
  async releaseHold({ caller, ref, runId, holdId }: ReleaseHold): Promise<void> {
    const key = agentStreamKey(await this.agents.find(caller, ref, { includeDeleted: true }));
    const { state, result } = await this.streams.execute(activityStream, key, caller, {
      load: await this.prepareLookup(key, runId, holdId),
      decide: (activity, _, { found: { hold }, known }) => ({
        events: releaseHold(activity, hold),
        result: { hold, run: known },
      }),
    });
    await this.endReservations(result.hold, { key, activity: state, run: result.run }, caller);
  }

  private endReservations({ reservationId, pools }: Hold, spender: Spender, origin: Origin): Promise<void> {
    return this.pools.endReservations(reservationId, pools, spender, origin);
  }

  private async prepareLookup(
    key: AgentKey,
    runId: string,
    holdId: string,
  ): Promise<
    (activity: Activity, context: DecisionContext<ActivityEvent>) => Promise<{ found: FoundHold; known: Run }>
  > {
    const [findHold, findRun] = [
      await this.finder.prepareLookup(key, runId, holdId),
      await this.runIndex.prepareLookup(key, runId),
    ];
    return async (activity, context) => {
      const known = await findRun(activity, context);
      if (!known) throw Refused.notFound('run');
      return { found: await findHold(activity, context), known };
    };
  }
}
