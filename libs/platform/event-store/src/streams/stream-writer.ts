import {
  Refused,
  Unavailable,
  type Clock,
  type DomainEvent,
  type IdGenerator,
  type StoredEvent,
  type StreamKey,
} from '@muster/domain';
import { chainEvent } from '../envelope';
import { isLogOutage, LOG_TIMEOUT_MS, MAX_APPEND_BYTES, WrongRevision, type EventLog } from '../event-log';
import type { AcknowledgedPositions } from '../subscription/acknowledged-positions';
import type { CachedStream } from './cached-stream';
import type { FoldedState } from './fold';
import { runDecider, type BeforeAppend, type Outcome, type StreamCommand } from './stream-command';

const MAX_QUEUED = 2_000;
const MAX_BATCH_COMMANDS = 200;

export interface WriterServices {
  log: EventLog;
  acknowledged: AcknowledgedPositions;
  clock: Clock;
  ids: IdGenerator;
}

type Settlement<State, E extends DomainEvent> = { outcome: Outcome<State, E> } | { error: unknown };

interface Step<State, E extends DomainEvent> {
  events: StoredEvent<E>[];
  folded: FoldedState<State>;
  beforeAppend?: BeforeAppend;
}

interface Plan<State, E extends DomainEvent> extends Step<State, E> {
  settlements: Settlement<State, E>[];
}

interface Queued<State, E extends DomainEvent> {
  command: StreamCommand<State, E>;
  queuedAt: number;
  settle: (settlement: Settlement<State, E>) => void;
  timer?: NodeJS.Timeout;
  isOverdue?: boolean;
}

/** Load, decide, append, for one stream. Commands that are given together, or queue up behind an append, share one. */
export class StreamWriter<State, E extends DomainEvent> {
  private queue: Queued<State, E>[] = [];

  constructor(
    private readonly cached: CachedStream<State, E>,
    private readonly key: StreamKey,
    private readonly services: WriterServices,
  ) {}

  async execute(command: StreamCommand<State, E>): Promise<Outcome<State, E>> {
    if (this.queue.length >= MAX_QUEUED) throw busy();
    const settlement = await new Promise<Settlement<State, E>>((settle) => {
      if (this.queue.push({ command, settle, queuedAt: performance.now() }) === 1)
        queueMicrotask(() => void this.drain());
    });
    if ('error' in settlement) throw settlement.error;
    return settlement.outcome;
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      const commands = this.queue.slice(0, this.cached.kind.unbatched ? 1 : MAX_BATCH_COMMANDS);
      const settlements = await this.runBatch(commands).catch((error: unknown) => {
        for (const waiting of this.queue.slice(commands.length)) limitWait(waiting, error);
        return commands.map(() => ({ error }));
      });
      for (const settlement of settlements) this.queue.shift()?.settle(settlement);
      this.queue = this.queue.filter(({ isOverdue }) => !isOverdue);
    }
  }

  private async runBatch(commands: Queued<State, E>[]): Promise<Settlement<State, E>[]> {
    const deadline = performance.now() + LOG_TIMEOUT_MS;
    const cached = this.cached.ready;
    let base = cached ?? (await this.cached.latest());

    for (let isCurrent = !cached; ; isCurrent = true) {
      const plan = await this.plan(base, commands);
      const result = plan.events.length > 0 ? await this.commit(base, plan) : 'nothing to store';
      if (result === 'stored') return this.acknowledge(plan.settlements);
      if (result instanceof Unavailable) return [{ error: result }];

      // Without an append, nothing proves that the state was current. So read the log before confirming a refusal or
      // no-op.
      const decidedOn = base;
      if (result === 'conflict' || !isCurrent) base = await this.cached.latest();
      if (result !== 'conflict' && base.hash === decidedOn.hash) {
        return this.acknowledge(result instanceof Refused ? [{ error: result }] : plan.settlements);
      }
      if (performance.now() > deadline) throw busy();
    }
  }

  private async plan(base: FoldedState<State>, commands: Queued<State, E>[]): Promise<Plan<State, E>> {
    const plan: Plan<State, E> = { events: [], folded: base, settlements: [] };
    for (const { command, isOverdue } of commands) {
      try {
        // The caller already got 503 and may have written again since. Running this now could undo that write.
        if (isOverdue) throw busy();
        const { events, folded, beforeAppend, result } = await this.decide(command, plan);
        const needsOwnAppend = beforeAppend !== undefined || folded.bytes - base.bytes > MAX_APPEND_BYTES;
        if (needsOwnAppend && plan.settlements.length > 0) break;
        if (folded.bytes - base.bytes > MAX_APPEND_BYTES) throw tooLarge();

        plan.events.push(...events);
        plan.settlements.push({
          outcome: { state: folded.state, revision: folded.revision, events, result },
        });
        plan.folded = folded;
        if (beforeAppend) return { ...plan, beforeAppend };
      } catch (error) {
        // Fail the whole batch, or each command would wait for the same time-out.
        if (isLogOutage(error)) throw error;
        plan.settlements.push({ error });
      }
    }
    return plan;
  }

  private async decide(
    command: StreamCommand<State, E>,
    soFar: Step<State, E>,
  ): Promise<Step<State, E> & { result: unknown }> {
    const { kind, stream } = this.cached;
    const before = soFar.folded;
    const now = this.services.clock.now();
    const decided = await runDecider(command.decider, before.state, {
      now,
      revision: before.revision,
      unstored: soFar.events,
    });

    let folded = before;
    const eventContext = {
      key: { ...this.key, agentId: this.key.agentId ?? command.agentId },
      origin: command.origin,
      time: now,
    };
    const events = decided.events.map((event) => {
      const stored = chainEvent(kind, event, this.services.ids.next(), { stream, ...folded }, eventContext);
      folded = {
        state: kind.evolve(folded.state, stored),
        revision: stored.revision,
        hash: stored.metadata.hash,
        bytes: folded.bytes + stored.bytes,
      };
      return stored;
    });
    return {
      events,
      folded,
      result: decided.result,
      beforeAppend: events.length > 0 ? command.beforeAppend?.(before.state, folded.state, events) : undefined,
    };
  }

  /** A returned error came from the `beforeAppend` hook, whose command is alone in the batch. */
  private async commit(
    base: FoldedState<State>,
    plan: Plan<State, E>,
  ): Promise<'stored' | 'conflict' | Refused | Unavailable> {
    const append = {
      stream: this.cached.stream,
      expectedRevision: base.revision,
      events: plan.events.map(({ id, type, data, metadata }) => ({ id, type, data, metadata })),
    };
    try {
      await plan.beforeAppend?.(append);
      const position = await this.services.log.append(append);
      const { state, revision, hash, bytes } = plan.folded;
      this.cached.advance({ state, revision, hash, bytes, position });
      return 'stored';
    } catch (error) {
      if (error instanceof WrongRevision) return 'conflict';
      if (error instanceof Refused) return error;
      if (plan.beforeAppend && error instanceof Unavailable && !isLogOutage(error)) return error;
      throw error;
    }
  }

  /** Record the position for no-ops too, so that the caller's next read sees what another process wrote. */
  private acknowledge(settlements: Settlement<State, E>[]): Settlement<State, E>[] {
    const { position } = this.cached;
    if (position !== undefined) this.services.acknowledged.record(this.cached.stream, position);
    return settlements;
  }
}

/** A command that was queued behind a failed batch still gets its try, but fails once it has waited a full time-out. */
function limitWait<State, E extends DomainEvent>(waiting: Queued<State, E>, error: unknown): void {
  const fail = (): void => {
    waiting.isOverdue = true;
    waiting.settle({ error });
  };
  const leftMs = waiting.queuedAt + LOG_TIMEOUT_MS - performance.now();
  if (leftMs <= 0) fail();
  else waiting.timer ??= setTimeout(fail, leftMs).unref();
}

function busy(): Unavailable {
  return new Unavailable('busy', 'Too many changes to the same thing are waiting.');
}

function tooLarge(): Refused {
  return new Refused('too_large', 'change_too_large', `One change may store at most ${MAX_APPEND_BYTES} bytes.`);
}
