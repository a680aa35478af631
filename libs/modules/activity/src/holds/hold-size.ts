import { assertHasVersion, type Agent } from '@muster/agents';
import { Refused } from '@muster/domain';
import { assertFits, unspent, type CapUsage } from '../budgets/caps';
import { toCents, toMicroCents, type MicroCents } from '../money';
import { HOW_TO_PRICE, worstCaseOf, type Price } from '../prices/price';
import type { Hold } from './hold.events';

export interface HoldRequest {
  callId?: string;
  cents?: number;
  modelId?: string;
  inputTokens?: number;
  maxOutputTokens?: number;
  minOutputTokens?: number;
  longCacheWriteTokens?: number;
  serviceTier?: string;
  ttlSeconds?: number;
  tags?: Record<string, string>;
  version?: number;
}

export type HoldSize = Pick<Hold, 'cents' | 'maxOutputTokens'>;

export function assertValidHoldRequest(
  { cents, inputTokens, maxOutputTokens, version }: HoldRequest,
  agent: Agent,
): void {
  if (version !== undefined) assertHasVersion(agent, version, 'version');
  const given = [inputTokens, maxOutputTokens].filter((count) => count !== undefined).length;
  if (given !== (cents === undefined ? 2 : 0))
    throw Refused.body('must have either cents, or both inputTokens and maxOutputTokens');
}

/** Works out the hold's amount, and refuses it if it does not fit under the caps. */
export function sizeHold(request: HoldRequest, price: Price | undefined, usages: CapUsage[]): HoldSize {
  const size =
    request.cents === undefined
      ? sizeByTokens(request, price, usages)
      : { cents: toCents(toMicroCents(request.cents)), maxOutputTokens: null };
  assertFits(usages, size.cents);
  return size;
}

function sizeByTokens(request: HoldRequest, price: Price | undefined, usages: CapUsage[]): HoldSize {
  const {
    modelId,
    inputTokens = 0,
    longCacheWriteTokens,
    maxOutputTokens: most = 0,
    minOutputTokens: least = most,
  } = request;
  if (!price && usages.length > 0) {
    const message = `The agent has a cap, and the price of ${modelId ?? 'its model'} is not known. Hold cents, or ${HOW_TO_PRICE}.`;
    throw Refused.conflict('unpriced_model', message);
  }
  if (!price) return { cents: 0, maxOutputTokens: most };

  const costWith = (outputTokens: number): MicroCents =>
    worstCaseOf({ inputTokens, outputTokens, longCacheWriteTokens }, price);
  const left = usages.map(unspent).reduce((a, b) => (a < b ? a : b), costWith(most));
  // A call that must be cut short takes half of what is left, so that other calls can run beside it.
  const affordable =
    left < costWith(most) && price.output > 0 ? Math.floor(Number(left - costWith(0)) / 2 / price.output) : most;
  const maxOutputTokens = Math.min(most, Math.max(least, affordable));
  return { cents: toCents(costWith(maxOutputTokens)), maxOutputTokens };
}
