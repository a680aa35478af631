import { optionalOrNull } from './dto-class';
import { anyText, Text } from './fields';

/** The body with which a person approves or rejects a request. */
export class ReviewFields {
  @Text(anyText(2_000), { ...optionalOrNull, masked: true }) comment?: string | null;
}
