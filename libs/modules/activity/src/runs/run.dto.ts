import {
  anyText,
  Decimal,
  ID,
  Integer,
  MAX_BODY_BYTES,
  NumberMap,
  OneOf,
  optional,
  singleLine,
  Text,
  TextMap,
  Time,
  type TextMapRule,
} from '@muster/http';
import { hasAtMostSixDecimals, MAX_COST_CENTS } from '../money';
import type { Tokens } from '../prices/tokens';
import { LIVENESSES, RUN_STATUSES, type Liveness, type RunStatus } from './run';
import { MAX_ERROR_CHARS, MAX_TAGS, type RunReport } from './run-report';

export const MAX_TOKEN_COUNT = 1_000_000_000_000;

export const COST = {
  expected: `cents from 0 to ${MAX_COST_CENTS}, with at most six decimals`,
  min: 0,
  max: MAX_COST_CENTS,
  accepts: hasAtMostSixDecimals,
};

/** A key becomes a field name in MongoDB, so it has no `.` or `$`. */
export const TAG_KEY = '[A-Za-z0-9][A-Za-z0-9_-]{0,63}';

export const TAGS: TextMapRule = {
  key: { expected: 'up to 64 letters, digits, _ and -', min: 1, max: 64, pattern: new RegExp(`^${TAG_KEY}$`) },
  value: singleLine(200),
  max: MAX_TAGS,
};

export class RunPath {
  @Text(ID) runId!: string;
}

export class TokenFields implements Partial<Tokens> {
  @Integer(0, MAX_TOKEN_COUNT, { ...optional, description: 'All input, including cached and cache-write tokens.' })
  inputTokens?: number;
  @Integer(0, MAX_TOKEN_COUNT, optional) outputTokens?: number;
  @Integer(0, MAX_TOKEN_COUNT, {
    ...optional,
    description: "The part of the input that was read from the provider's cache.",
  })
  cachedInputTokens?: number;
  @Integer(0, MAX_TOKEN_COUNT, { ...optional, description: 'The part of the input that was written to that cache.' })
  cacheWriteTokens?: number;
}

export class RunReportFields extends TokenFields implements RunReport {
  @OneOf(RUN_STATUSES) status!: RunStatus;
  @OneOf(LIVENESSES, optional) liveness?: Liveness;
  @Time({ ...optional, description: 'Counts in the first report of a started run. Now, when left out.' })
  startedAt?: string;
  @Decimal(COST, {
    ...optional,
    description: 'The total so far, with at most six decimals. Without it, Muster prices the tokens.',
  })
  costCents?: number;
  @TextMap(TAGS, { ...optional, description: "Added to the run's tags, by which spend can be grouped." })
  tags?: Record<string, string>;
  @NumberMap(TAGS.key, MAX_TAGS, {
    ...optional,
    description: 'Your measures of the run, by which versions are compared.',
  })
  scores?: Record<string, number>;
  @Text(singleLine(200), { ...optional, masked: true }) modelId?: string;
  @Integer(0, 2_147_483_647, { ...optional, description: 'The version of the agent that it runs with.' })
  version?: number;
  @Text(singleLine(128), optional) prefixHash?: string;
  @Text(anyText(MAX_BODY_BYTES), {
    ...optional,
    nullable: true,
    description: `The first ${MAX_ERROR_CHARS} characters are kept.`,
  })
  error?: string | null;
}
