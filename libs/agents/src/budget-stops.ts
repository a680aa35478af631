import type { Freshness } from '@muster/event-log';
import type { AnyStreamKind, Origin } from '@muster/kernel';
import type { Agent } from './domain/agent';

/** What the registry needs to know of spend. The activity capability provides it. */
export abstract class BudgetStops {
  /** The streams in which each `BudgetStopEvent` is found. */
  abstract readonly recordedIn: AnyStreamKind;

  abstract isOpen(agent: Agent, freshness: Freshness): Promise<boolean>;

  abstract wasOpen(agent: Agent, time: Date): Promise<boolean>;

  /** Stops the agent, or lifts its stop, by the cap that it has now. */
  abstract reconsider(agent: Agent, origin: Origin): Promise<void>;
}
