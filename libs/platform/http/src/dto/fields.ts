import { isObject } from '@muster/json';
import { ApiProperty } from '@nestjs/swagger';
import * as is from 'class-validator';
import { PatchOf } from './derived-dtos';
import { addField, type DtoClass, type Field, type FieldOptions } from './dto-class';

// Each decorator here states a field's rule once, for class-validator and for the OpenAPI document.

/** `expected` completes the sentence "The field must be …". */
export interface TextRule {
  expected: string;
  min?: number;
  max: number;
  pattern?: RegExp;
}

interface Declaration extends Omit<Field, 'options'> {
  schema: Record<string, unknown>;
  checks: PropertyDecorator[];
}

function declare(options: FieldOptions, { schema, checks, ...field }: Declaration): PropertyDecorator {
  const { description, optional = false, nullable = false } = options;
  const documented = { ...schema, description, required: !optional, ...(nullable && { nullable }) };
  const isExcused = (value: unknown): boolean => (optional && value === undefined) || (nullable && value === null);
  return (prototype, name) => {
    addField(prototype, String(name), { ...field, options });
    const applies = is.ValidateIf((_: object, value: unknown) => !isExcused(value));
    for (const decorate of [ApiProperty(documented), applies, ...checks]) decorate(prototype, name);
  };
}

function check(name: string, problemWith: (value: unknown) => string | undefined): PropertyDecorator {
  return is.ValidateBy({
    name,
    validator: {
      validate: (value) => problemWith(value) === undefined,
      defaultMessage: (args) => problemWith(args?.value) ?? '',
    },
  });
}

export function matchesRule(value: unknown, { min = 0, max, pattern }: TextRule): value is string {
  if (!is.isString(value) || value.length < min) return false;
  const fits = value.length <= max || (value.length <= 2 * max && Array.from(value).length <= max);
  return fits && (pattern?.test(value) ?? true);
}

function textSchema({ min, max, pattern }: TextRule): Record<string, unknown> {
  return { type: 'string', minLength: min, maxLength: max, pattern: pattern?.source };
}

export function anyText(max: number): TextRule {
  return { expected: `text of at most ${max} characters`, max };
}

export function singleLine(max: number): TextRule {
  const expected = `one line of text, not blank, of at most ${max} characters`;
  return { expected, min: 1, max, pattern: /^(?=.*\S)[^\p{Cc}\u2028\u2029]+$/u };
}

export function Text(rule: TextRule, options: FieldOptions = {}): PropertyDecorator {
  return declare(options, {
    schema: textSchema(rule),
    checks: [check('text', (value) => (matchesRule(value, rule) ? undefined : `must be ${rule.expected}`))],
    redeclare: (changed) => Text(rule, changed),
  });
}

export function Integer(min: number, max: number, options: FieldOptions = {}): PropertyDecorator {
  const message = `must be a whole number from ${min} to ${max}`;
  return declare(options, {
    schema: { type: 'integer', minimum: min, maximum: max },
    checks: [is.IsInt({ message }), is.Min(min, { message }), is.Max(max, { message })],
    fromText: (text) => (/^-?\d{1,16}$/.test(text) ? Number(text) : text),
    redeclare: (changed) => Integer(min, max, changed),
  });
}

export interface DecimalRule {
  expected: string;
  min: number;
  max: number;
  exclusiveMin?: boolean;
  accepts?: (value: number) => boolean;
}

export function Decimal(rule: DecimalRule, options: FieldOptions = {}): PropertyDecorator {
  const { expected, min, max, exclusiveMin = false, accepts = (): boolean => true } = rule;
  const message = `must be ${expected}`;
  const isFine = (value: unknown): boolean => is.isNumber(value) && !(exclusiveMin && value === min) && accepts(value);
  return declare(options, {
    schema: { type: 'number', minimum: min, maximum: max, ...(exclusiveMin && { exclusiveMinimum: true }) },
    checks: [
      is.Min(min, { message }),
      is.Max(max, { message }),
      check('decimal', (value) => (isFine(value) ? undefined : message)),
    ],
    redeclare: (changed) => Decimal(rule, changed),
  });
}

export function Flag(options: FieldOptions = {}): PropertyDecorator {
  return declare(options, {
    schema: { type: 'boolean' },
    checks: [is.IsBoolean({ message: 'must be true or false' })],
    fromText: (text) => (text === 'true' || text === 'false' ? text === 'true' : text),
    redeclare: (changed) => Flag(changed),
  });
}

export function OneOf(values: readonly (string | number)[], options: FieldOptions = {}): PropertyDecorator {
  return declare(options, {
    schema: { type: typeof values[0], enum: options.nullable ? [...values, null] : values },
    checks: [is.IsIn(values, { message: `must be one of: ${values.join(', ')}` })],
    redeclare: (changed) => OneOf(values, changed),
  });
}

/** With `or`, an item may also be that prefix and a key that matches `key`. */
export function SomeOf(
  values: readonly string[],
  min: number,
  options: FieldOptions & { or?: { prefix: string; key: string } } = {},
): PropertyDecorator {
  const { or } = options;
  const message = `must be a list of ${min > 0 ? 'one or more' : 'any'} of: ${[...values, ...(or ? [`${or.prefix}<key>`] : [])].join(', ')}`;
  const listed = { type: 'string', enum: values };
  const keyed = or && { type: 'string', pattern: `^${or.prefix}${or.key}$`, 'x-prefix': or.prefix };
  const each = { each: true, message };
  return declare(options, {
    schema: { type: 'array', items: keyed ? { anyOf: [listed, keyed] } : listed, minItems: min },
    checks: [
      is.ArrayMinSize(min, { message }),
      keyed ? is.Matches(new RegExp(`^(${values.join('|')})$|${keyed.pattern}`), each) : is.IsIn(values, each),
    ],
    fromText: (text) => text.split(','),
    redeclare: (changed) => SomeOf(values, min, { ...changed, or }),
  });
}

/** Stands for the enum of the feed's event types, which `apps/api` fills in when it makes the OpenAPI document. */
export const FEED_EVENT_TYPES = '(feed event types)';

/** A list of the feed's event types. They are known only once all modules are loaded, so the handler checks them. */
export function EventTypes(options: FieldOptions = {}): PropertyDecorator {
  const message = 'must be a list of one or more event types';
  return declare(options, {
    schema: { type: 'array', items: { type: 'string', enum: [FEED_EVENT_TYPES] }, minItems: 1 },
    checks: [is.ArrayMinSize(1, { message })],
    fromText: (text) => text.split(','),
    redeclare: (changed) => EventTypes(changed),
  });
}

const DAY_MS = 86_400_000;

/** An RFC 3339 time with an offset. In a query, a plain date means that UTC day's start or, with `endsSpan`, its end. */
export function Time(options: FieldOptions & { endsSpan?: boolean } = {}): PropertyDecorator {
  const isMoment = (value: unknown): boolean =>
    is.isRFC3339(value) && is.isISO8601(value, { strict: true }) && /^[12]/.test(new Date(value as string).toJSON());
  const message = 'must be a time with its offset, such as 2027-01-31T09:30:00Z';
  return declare(options, {
    schema: { type: 'string', format: 'date-time' },
    checks: [check('time', (value) => (isMoment(value) ? undefined : message))],
    fromText(text) {
      const dayStart = `${text}T00:00:00Z`;
      // In a URL, an unescaped `+` arrives as a space.
      if (!isMoment(dayStart)) return text.replace(/ (?=\d\d:\d\d$)/, '+');
      return options.endsSpan ? new Date(Date.parse(dayStart) + DAY_MS).toISOString() : dayStart;
    },
    redeclare: (changed) => Time({ ...changed, endsSpan: options.endsSpan }),
  });
}

export function TextList(rule: TextRule, max: number, options: FieldOptions = {}): PropertyDecorator {
  const problemWith = (value: unknown): string | undefined => {
    if (!Array.isArray(value) || value.length > max) return `must be a list of at most ${max} items`;
    const bad = value.findIndex((item) => !matchesRule(item, rule));
    return bad < 0 ? undefined : `has an item, at index ${bad}, that is not ${rule.expected}`;
  };
  return declare(options, {
    schema: { type: 'array', items: textSchema(rule), maxItems: max },
    checks: [check('textList', problemWith)],
    fromText: (text) => text.split(','),
    redeclare: (changed) => TextList(rule, max, changed),
  });
}

export interface TextMapRule {
  key: TextRule;
  value: TextRule;
  max: number;
  nullValues?: boolean;
}

export function TextMap(rule: TextMapRule, options: FieldOptions = {}): PropertyDecorator {
  const problemWith = (value: unknown): string | undefined => {
    if (!isObject(value) || Object.keys(value).length > rule.max)
      return `must be an object of at most ${rule.max} texts`;
    for (const [key, text] of Object.entries(value)) {
      const quoted = JSON.stringify(key.slice(0, 80));
      if (!matchesRule(key, rule.key)) return `has a key, ${quoted}, that is not ${rule.key.expected}`;
      if (text === null ? !rule.nullValues : !matchesRule(text, rule.value)) {
        return `has a value, at ${quoted}, that is not ${rule.value.expected}`;
      }
    }
    return undefined;
  };
  const values = { ...textSchema(rule.value), nullable: rule.nullValues };
  return declare(options, {
    schema: { type: Object, additionalProperties: values, maxProperties: rule.max },
    checks: [check('textMap', problemWith)],
    redeclare: (changed, asPatch) => TextMap(asPatch ? { ...rule, nullValues: true } : rule, changed),
  });
}

export function NumberMap(key: TextRule, max: number, options: FieldOptions = {}): PropertyDecorator {
  const message = `must be an object of at most ${max} numbers, whose keys are ${key.expected}`;
  const isFine = (value: unknown): boolean =>
    isObject(value) &&
    Object.keys(value).length <= max &&
    Object.entries(value).every(
      ([name, number]) => matchesRule(name, key) && is.isNumber(number) && Math.abs(number) <= 1e15,
    );
  return declare(options, {
    schema: { type: Object, additionalProperties: { type: 'number' }, maxProperties: max },
    checks: [check('numberMap', (value) => (isFine(value) ? undefined : message))],
    redeclare: (changed) => NumberMap(key, max, changed),
  });
}

export function FreeObject(options: FieldOptions = {}): PropertyDecorator {
  return declare(options, {
    schema: { type: Object, additionalProperties: true },
    checks: [is.IsObject({ message: 'must be an object' })],
    redeclare: (changed) => FreeObject(changed),
  });
}

/** With `whole`, a merge patch replaces the object instead of merging into it. */
export function Nested(shape: DtoClass, options: FieldOptions & { whole?: boolean } = {}): PropertyDecorator {
  return declare(options, {
    schema: { type: shape },
    nested: shape,
    checks: [is.IsObject({ message: 'must be an object' })],
    redeclare: (changed, asPatch) => Nested(asPatch && !options.whole ? PatchOf(shape) : shape, changed),
  });
}

/** The items of a `BatchBody`. They reach the handler unchecked. */
export function BatchItems(shape: DtoClass, max: number, options: FieldOptions = {}): PropertyDecorator {
  return declare(options, {
    schema: { type: [shape], maxItems: max },
    checks: [is.ArrayMaxSize(max, { message: `must be a list of at most ${max} objects` })],
    redeclare: (changed) => BatchItems(shape, max, changed),
  });
}

export function NestedList(shape: DtoClass, max: number, options: FieldOptions = {}): PropertyDecorator {
  return declare(options, {
    schema: { type: [shape], maxItems: max },
    nested: shape,
    isList: true,
    checks: [is.ArrayMaxSize(max, { message: `must be a list of at most ${max} objects` })],
    redeclare: (changed) => NestedList(shape, max, changed),
  });
}
