import type {
  Decision,
  DomainEvent,
  IdGenerator,
  Origin,
  StoredEvent,
  StreamDefinition,
  StreamKey,
} from '@muster/domain';
import { canonicalJson, omit, ownValue, sha256 } from '@muster/json';
import { NO_STREAM } from '../event-log';
import type { EventReader } from '../event-reader';
import type { Keyring } from '../keyring';
import { claimKeyOnce, recordNoEffect, requestStream, type Claim } from './request.decisions';
import { withLoadStep, type Decider, type DecisionContext, type ExecuteOptions, type Outcome } from './stream-command';
import type { Streams } from './streams';

export interface IdempotencyKey {
  key: string;
  route: string;
  params: Record<string, string>;
  body: unknown;
  /** The agent id that each `@name` in the request resolved to. */
  meanings: Record<string, string>;
}

export interface IdempotentRequest extends Origin {
  workspaceId: string;
  idempotency?: IdempotencyKey;
}

export interface RequestAttempt {
  id: string;
  origin: Origin;
  claim?: Claim & { key: StreamKey };
}

/** A retry runs no decision, so there is no `result`: build the response from the events. */
export interface IdempotentOutcome<State, E extends DomainEvent> extends Omit<Outcome<State, E>, 'result'> {
  /** True for a retry. The events are then those of the first try, and `state` may have changed since. */
  repeated: boolean;
}

/**
 * Gives each Idempotency-Key one effect. The key is first claimed in its own stream, which fixes a request id. The
 * command then runs only if its stream has no event caused by that id. Optimistic concurrency settles races between
 * tries.
 */
export class Idempotency {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly keyring: Keyring,
    private readonly ids: IdGenerator,
  ) {}

  async begin(request: IdempotentRequest, since = NO_STREAM): Promise<RequestAttempt> {
    const { actor, correlationId, traceparent, idempotency } = request;
    if (!idempotency) return { id: this.ids.next(), origin: request };

    // An HMAC, because a plain hash would let a reader of the log guess a password in the body.
    const fingerprints = this.keyring.fingerprints('idempotency', canonicalJson(idempotency.body));
    const meanings = { ...idempotency.meanings };
    const fresh = { requestId: this.ids.next(), bodyFingerprint: fingerprints[0], since, meanings };

    // The claim is keyed by ids, so that `@name` and id paths share it. A copy keyed by the path as written remembers
    // what each name resolved to, for a retry after a rename.
    const [key, spelled] = [claimKey(request, byIds(idempotency)), claimKey(request, idempotency)];
    const hasNames = spelled.id !== key.id;
    const copy = hasNames ? await this.streams.cached(requestStream, spelled) : undefined;
    const claim = await this.claim(key, request, copy ?? fresh, fingerprints);
    if (hasNames && !copy)
      await this.claim(spelled, request, { ...omit(claim, ['changedNothing']), meanings }, fingerprints);

    const origin = { actor, correlationId, traceparent, causationId: claim.requestId };
    return { id: claim.requestId, origin, claim: { ...claim, key } };
  }

  /** Whether an earlier try has claimed the request's key. Unlike `begin`, it stores nothing. */
  async isRetry(request: IdempotentRequest): Promise<boolean> {
    if (!request.idempotency) return false;
    return (await this.streams.latest(requestStream, claimKey(request, byIds(request.idempotency)))) !== undefined;
  }

  async resolvedOnFirstTry(request: IdempotentRequest, name: string): Promise<string | undefined> {
    if (!request.idempotency) return undefined;
    const claim = await this.streams.latest(requestStream, claimKey(request, request.idempotency));
    return claim && ownValue(claim.meanings, name);
  }

  /** Like `Streams.execute`, but skips the decision if an earlier try of the request has already run it. */
  async execute<State, E extends DomainEvent, Loaded = undefined>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    { origin, claim }: RequestAttempt,
    decider: Decider<NoInfer<State>, NoInfer<E>, undefined, Loaded>,
    options?: NoInfer<ExecuteOptions<State, E>>,
  ): Promise<IdempotentOutcome<State, E>> {
    if (!claim) return { ...(await this.streams.execute(kind, key, origin, decider, options)), repeated: false };

    const { load, decide } = withLoadStep(decider);
    const { result: earlier, ...outcome } = await this.streams.execute(
      kind,
      key,
      origin,
      {
        load: async (state, context) => {
          const found = await this.eventsOf(claim, kind, key, context);
          const isRetry = found.length > 0 || claim.changedNothing;
          return isRetry ? { found } : { loaded: await load(state, context) };
        },
        decide: (state, context, step): E[] | Decision<E, StoredEvent<E>[] | undefined> =>
          step.found ? { events: [], result: step.found } : decide(state, context, step.loaded),
      },
      options,
    );
    if (earlier?.length) return { ...outcome, events: earlier, repeated: true };

    // A retry would find no event and decide again, perhaps with an effect. So record that this try had none.
    if (outcome.events.length === 0) await this.streams.execute(requestStream, claim.key, origin, recordNoEffect);
    return { ...outcome, repeated: false };
  }

  async executeOnce<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    request: IdempotentRequest,
    // `requestId` is the same on every retry, so it can serve as the id of what the request creates.
    decide: NoInfer<(state: State, context: DecisionContext<E> & { requestId: string }) => E[]>,
    options?: NoInfer<ExecuteOptions<State, E>>,
  ): Promise<IdempotentOutcome<State, E>> {
    const since = request.idempotency && (await this.streams.revision(kind, key));
    const attempt = await this.begin(request, since);
    return this.execute(
      kind,
      key,
      attempt,
      (state, context) => decide(state, { ...context, requestId: attempt.id }),
      options,
    );
  }

  private async claim(key: StreamKey, origin: Origin, wanted: Claim, fingerprints: readonly string[]): Promise<Claim> {
    const { state = wanted } = await this.streams.execute(requestStream, key, origin, (existing) =>
      claimKeyOnce(existing, wanted, fingerprints),
    );
    return state;
  }

  private async eventsOf<State, E extends DomainEvent>(
    { requestId, since }: Claim,
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    { revision, unstored }: DecisionContext<E>,
  ): Promise<StoredEvent<E>[]> {
    const found = unstored.filter(({ metadata }) => metadata.causationId === requestId);
    const lastStored = revision - unstored.length;
    if (found.length > 0 || lastStored <= since) return found;

    for await (const event of this.reader.stream(kind, key, { from: since + 1 })) {
      if (event.revision > lastStored) break;
      if (event.metadata.causationId === requestId) found.push(event);
      else if (found.length > 0) break;
    }
    return found;
  }
}

function byIds(idempotency: IdempotencyKey): IdempotencyKey {
  const { params, meanings } = idempotency;
  const meant = Object.entries(params).map(([name, value]) => [name, ownValue(meanings, value) ?? value] as const);
  return { ...idempotency, params: Object.fromEntries(meant) };
}

function claimKey({ workspaceId, actor }: IdempotentRequest, { route, params, key }: IdempotencyKey): StreamKey {
  const scope = [actor.kind === 'agent', actor.id, `${route} ${JSON.stringify(params)}`, key];
  return { workspaceId, id: sha256(canonicalJson(scope)) };
}
