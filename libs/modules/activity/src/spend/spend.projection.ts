import { agentKeyOf, dayOf, qualifiedId, type Day } from '@muster/domain';
import { sameJson } from '@muster/json';
import type { DocumentBatch } from '@muster/projections';
import type { RunDoc } from '../activity.projection';
import { toMicroCents, type MicroCents } from '../money';
import { NO_TOKENS, TOKEN_FIELDS, type Tokens } from '../prices/tokens';
import { countedAt, type RunLoggedEvent } from '../runs/run.events';

export interface Amounts extends Tokens {
  /** Micro-cents, as a decimal string. */
  spent: string;
  unpricedTokens: number;
}

/** The sum of one agent's charges on one model and day. It spares most queries a pass over the charges. */
export interface SpendDoc extends Amounts {
  _id: string;
  workspaceId: string;
  agent: string;
  agentId: string;
  modelId: string | null;
  day: Day;
}

/** What one event added to a run, less what was later taken back. */
export interface ChargeDoc extends SpendDoc {
  /** The id of the run's document. */
  run: string;
  time: string;
}

export interface SpendBatch {
  spend: DocumentBatch<SpendDoc>;
  charges: DocumentBatch<ChargeDoc>;
}

export const COUNT_FIELDS = [...TOKEN_FIELDS, 'unpricedTokens'] as const;

const NOTHING: Amounts = { spent: '0', ...NO_TOKENS, unpricedTokens: 0 };

export function spendDocId({ agent, day, modelId }: Pick<SpendDoc, 'agent' | 'day' | 'modelId'>): string {
  return JSON.stringify([agent, day, modelId]);
}

/** It has the run's first position, as a run's own id may be random. New charges then go at the end of their agent's. */
function chargeDocId(agent: string, runPosition: string, index: number): string {
  return `${agent}:${runPosition}:${index}`;
}

/** The daily sum that the event adds to. */
export function spendKeyOf(event: RunLoggedEvent): Omit<SpendDoc, '_id' | keyof Amounts> {
  const key = agentKeyOf(event);
  return { agent: qualifiedId(key), day: dayOf(countedAt(event)), modelId: event.data.run.modelId, ...key };
}

/** Records what the event changed. Returns the number of charges that the run has afterwards. */
export async function projectSpend(
  batch: SpendBatch,
  event: RunLoggedEvent,
  runDoc: Pick<RunDoc, '_id' | 'position'>,
  before: RunDoc | undefined,
): Promise<number> {
  const { run, addedCostCents } = event.data;
  const [count, key] = [before?.chargeCount ?? 0, spendKeyOf(event)];
  const idOf = (index: number): string => chargeDocId(key.agent, runDoc.position, index);
  const added = { ...NOTHING, spent: String(toMicroCents(Math.max(0, addedCostCents))) };
  for (const field of COUNT_FIELDS) added[field] = Math.max(0, run[field] - (before?.run[field] ?? 0));

  const revision = {
    modelId: before?.run.modelId === null ? run.modelId : null,
    day: key.day,
    spent: toMicroCents(Math.max(0, -addedCostCents)),
    unpricedTokens: Math.max(0, (before?.run.unpricedTokens ?? 0) - run.unpricedTokens),
  };
  if (revision.modelId !== null || revision.spent > 0n || revision.unpricedTokens > 0)
    await reviseCharges(
      batch,
      Array.from({ length: count }, (_, index) => idOf(index)),
      revision,
    );
  if (sameJson(added, NOTHING)) return count;

  const charge = { _id: idOf(count), ...key, run: runDoc._id, time: countedAt(event), ...added };
  batch.charges.set(charge);
  addToSum(batch, charge, 1);
  return count + 1;
}

/**
 * Changes a run's earlier charges: it gives them the model that the run has now named, and takes back that day's
 * corrected cost and the tokens that now have a price, from the latest charge first.
 */
async function reviseCharges(
  batch: SpendBatch,
  ids: string[],
  revision: { modelId: string | null; day: Day; spent: MicroCents; unpricedTokens: number },
): Promise<void> {
  await batch.charges.load(ids);
  let { spent, unpricedTokens } = revision;
  for (const old of ids.map((id) => batch.charges.require(id)).reverse()) {
    const available = old.day === revision.day ? BigInt(old.spent) : 0n;
    const [taken, priced] = [available < spent ? available : spent, Math.min(old.unpricedTokens, unpricedTokens)];
    [spent, unpricedTokens] = [spent - taken, unpricedTokens - priced];
    const revised = {
      ...old,
      modelId: old.modelId ?? revision.modelId,
      spent: String(BigInt(old.spent) - taken),
      unpricedTokens: old.unpricedTokens - priced,
    };
    if (sameJson(revised, old)) continue;
    await batch.spend.load([spendDocId(old), spendDocId(revised)]);
    batch.charges.set(revised);
    addToSum(batch, old, -1);
    addToSum(batch, revised, 1);
  }
}

function addToSum({ spend }: SpendBatch, charge: ChargeDoc, sign: 1 | -1): void {
  const { workspaceId, agent, agentId, modelId, day } = charge;
  const _id = spendDocId(charge);
  const before = spend.get(_id) ?? NOTHING;
  const sum = { ...NOTHING, spent: String(BigInt(before.spent) + BigInt(sign) * BigInt(charge.spent)) };
  for (const field of COUNT_FIELDS) sum[field] = before[field] + sign * charge[field];
  if (sameJson(sum, NOTHING)) spend.delete(_id);
  else spend.set({ _id, workspaceId, agent, agentId, modelId, day, ...sum });
}
