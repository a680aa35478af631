import { budgetedFetch } from './budget/budgeted-fetch';
import type { BudgetedFetch, BudgetedFetchOptions } from './budget/options';
import { askPermission, watchRun, type RunWatch } from './control';
import { follow, type FollowOptions } from './follow';
import { ROUTES } from './generated/routes';
import { PromptCache, type CachedPrompt } from './prompt-cache';
import { ReportBatcher, type ReportResult } from './report-batcher';
import type { RunAddress } from './run-watchers';
import { Transport } from './transport';
import type {
  Answer,
  Arguments,
  CallOptions,
  ClientOptions,
  Input,
  Item,
  ListId,
  MusterEvent,
  OperationId,
  Operations,
} from './types';

export interface Muster extends Operations {
  /** Every item of a list, fetched a page at a time. */
  each<Id extends ListId>(list: Id, ...call: Arguments<Id>): AsyncGenerator<Item<Id>, void>;
  /** Every item of a list, in one array. */
  all<Id extends ListId>(list: Id, ...call: Arguments<Id>): Promise<Item<Id>[]>;
  /** `getPrompt`, through a cache that revalidates. In an outage it gives its last copy, marked `stale`. */
  prompt: (choice: Input<'getPrompt'>, options?: CallOptions) => Promise<CachedPrompt>;
  /** `reportRun`, sent in a batch with the other reports of the same moment. It resolves once the report is stored. */
  report: (input: Input<'reportRun'>) => Promise<ReportResult>;
  /** Sends the reports that are waiting, and resolves when all have their answer. Await it before `process.exit`. */
  flush: () => Promise<void>;
  /** The feed, from `after` on, for as long as you iterate. */
  events(filter?: Input<'streamEvents'>, options?: FollowOptions): AsyncGenerator<MusterEvent, void>;
  /** A `fetch` for the OpenAI and Anthropic SDKs that keeps their calls within the agent's budget. */
  budgetedFetch(options: BudgetedFetchOptions): BudgetedFetch;
  /** An `AbortSignal` for a run, which aborts when Muster says that the run is to stop. */
  watchRun(run: RunAddress, options?: { pollMs?: number }): RunWatch;
  /** Checks an action and, where the rule says `prompt`, asks a person and waits for the decision. */
  askPermission(
    question: Parameters<typeof askPermission>[1],
    options?: Pick<CallOptions, 'signal'>,
  ): Promise<Answer<'checkGuardrails'>>;
  /** A call's unread response, to stream an export. */
  response<Id extends OperationId>(id: Id, ...call: Arguments<Id>): Promise<Response>;
}

export function connect(options: ClientOptions): Muster {
  const transport = new Transport(options);
  const [prompts, reports] = [new PromptCache(transport), new ReportBatcher(transport)];

  async function call(id: OperationId, input?: object, callOptions?: CallOptions): Promise<unknown> {
    const { status, body } = await transport.send(id, input, callOptions);
    return status === 204 ? undefined : body;
  }

  async function* each(list: ListId, input?: object, callOptions?: CallOptions): AsyncGenerator {
    for (let next: object | undefined = input ?? {}; next;) {
      const page = (await call(list, next, callOptions)) as { items: unknown[]; nextCursor: string | null };
      yield* page.items;
      next = page.nextCursor === null ? undefined : { ...input, cursor: page.nextCursor };
    }
  }

  async function all(list: ListId, input?: object, callOptions?: CallOptions): Promise<unknown[]> {
    const items = [];
    for await (const item of each(list, input, callOptions)) items.push(item);
    return items;
  }

  const ids = Object.keys(ROUTES) as OperationId[];
  const operations = Object.fromEntries(ids.map((id) => [id, call.bind(undefined, id)])) as Operations;
  return {
    ...operations,
    watchRun: watchRun.bind(undefined, transport),
    askPermission: askPermission.bind(undefined, operations),
    each: each as Muster['each'],
    all: all as Muster['all'],
    prompt: prompts.get.bind(prompts),
    report: reports.add.bind(reports),
    flush: reports.flush.bind(reports),
    events: follow.bind(undefined, transport),
    budgetedFetch: budgetedFetch.bind(undefined, transport),
    response: transport.open.bind(transport) as Muster['response'],
  };
}
