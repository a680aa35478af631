import { Refused } from '@muster/domain';
import { anyText, FreeObject, Integer, Nested, OneOf, parseDto, Text, TextList } from '@muster/http';
import { isObject, type JsonObject } from '@muster/json';
import type { TextRedacted } from '../redactions/redaction.events';
import { HASH, SealFields } from '../seals/seal.dto';
import type { SealSummary } from '../seals/seal.events';
import type { ConsistencyProof, InclusionProof, Proof } from '../verification/proof';

const MAX_PATH = 64;

class ProvenEventFields {
  @Text(anyText(1_024)) id!: string;
  @Text(anyText(1_024)) stream!: string;
  @Integer(0, Number.MAX_SAFE_INTEGER) revision!: number;
  @Text(anyText(1_024)) type!: string;
  @FreeObject() data!: JsonObject;
  @FreeObject() metadata!: JsonObject;
}

class InclusionProofFields {
  @OneOf(['inclusion']) kind!: 'inclusion';
  @Nested(SealFields) seal!: SealSummary;
  @Integer(0, Number.MAX_SAFE_INTEGER) index!: number;
  @TextList(HASH, MAX_PATH) path!: string[];
  @Nested(ProvenEventFields) event!: InclusionProof['event'];
}

class ConsistencyProofFields implements ConsistencyProof {
  @OneOf(['consistency']) kind!: 'consistency';
  @Nested(SealFields) from!: SealSummary;
  @Nested(SealFields) to!: SealSummary;
  @TextList(HASH, MAX_PATH) path!: string[];
}

/** Checks only the shape. Unknown members are refused, since a reader would see them and nothing proves them. */
export function parseProof(json: Record<string, unknown>): Proof {
  if (json.kind === 'consistency') return parseDto(ConsistencyProofFields, json);
  const { redactions, ...rest } = json;
  if (!Array.isArray(redactions) || !redactions.every(isObject))
    throw Refused.field('redactions', 'must be a list of objects');
  return { ...parseDto(InclusionProofFields, rest), redactions: redactions as unknown as TextRedacted[] };
}
