import { maskCredentials } from '@muster/credentials';
import { Refused, type FieldError } from '@muster/domain';
import { isObject, keysOf } from '@muster/json';
import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { validateSync } from 'class-validator';
import { assertStorable } from '../json-body';
import { fieldsOf, ignoredBy, type DtoClass, type Field } from './dto-class';

const MAX_ERRORS = 100;

const WORKSPACE_PARAMETER = 'workspace';

const NO_OBJECT = 'must be an object';

/** Validates a value against a DTO class, and reports all bad fields at once. Nothing is coerced or defaulted. */
export function parseDto<T extends object>(shape: DtoClass<T>, value: unknown): T {
  const errors: FieldError[] = [];
  const parsed = parseAt('', shape, value, errors);
  if (errors.length > 0) throw Refused.invalid(errors.slice(0, MAX_ERRORS));
  return parsed as T;
}

/** For one item of a batch. A refusal is returned, as the other items go on. */
export function parseItem<T extends object>(shape: DtoClass<T>, value: unknown): T | Refused {
  if (!isObject(value))
    return new Refused('invalid', 'invalid_request', 'The item must be an object.', [{ path: '', message: NO_OBJECT }]);
  try {
    assertStorable(value);
    return parseDto(shape, value);
  } catch (error) {
    if (error instanceof Refused) return error;
    throw error;
  }
}

function parseAt(path: string, shape: DtoClass, value: unknown, errors: FieldError[]): unknown {
  if (!isObject(value)) {
    errors.push({ path, message: NO_OBJECT });
    return value;
  }
  const pathOf = (name: string): string => (path ? `${path}.${name}` : name);
  const fields = fieldsOf(shape);
  const given: Record<string, unknown> = {};
  const ignored = ignoredBy(shape);
  for (const name of Object.keys(value)) {
    if (fields.has(name)) given[name] = value[name];
    else if (!ignored.includes(name) && errors.length < MAX_ERRORS)
      errors.push({ path: pathOf(name.slice(0, 80).toWellFormed()), message: 'is not a known field' });
  }

  // Most queries are empty, and class-validator searches the rules of every class on each call.
  if (keysOf(given).length === 0 && [...fields.values()].every(({ options }) => options.optional)) return given;

  const failures = validateSync(Object.assign(Object.create(shape.prototype as object) as object, given));
  for (const { property, constraints = {} } of failures) {
    const message = property in given ? Object.values(constraints)[0] : 'is required';
    errors.push({ path: pathOf(property), message: message ?? 'is not valid' });
  }

  for (const [name, member] of Object.entries(given)) {
    const { nested, isList, options } = fields.get(name) as Field;
    if (member === null || failures.some(({ property }) => property === name)) continue;
    if (options.masked && typeof member === 'string') given[name] = maskCredentials(member);
    if (!nested) continue;
    given[name] = isList
      ? (member as unknown[]).map((item, index) => parseAt(`${pathOf(name)}.${index}`, nested, item, errors))
      : parseAt(pathOf(name), nested, member, errors);
  }
  return given;
}

function fromQuery(shape: DtoClass, query: Record<string, unknown>): Record<string, unknown> {
  const fields = fieldsOf(shape);
  const entries = Object.entries(query).filter(([name]) => name !== WORKSPACE_PARAMETER);
  const repeated = entries.filter(([, value]) => Array.isArray(value));
  if (repeated.length > 0)
    throw Refused.invalid(repeated.map(([path]) => ({ path, message: 'may be given only once' })));
  return Object.fromEntries(entries.map(([name, text]) => [name, fields.get(name)?.fromText?.(String(text)) ?? text]));
}

export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (!metatype || type === 'custom' || fieldsOf(metatype).size === 0) return value;
    if (type === 'body') return parseDto(metatype, value === undefined ? {} : asObject(metatype, value));
    const texts = Object.entries(value as object).filter(([name]) => type === 'query' || fieldsOf(metatype).has(name));
    return parseDto(metatype, fromQuery(metatype, Object.fromEntries(texts)));
  }
}

/** A body that has only `items` may also be sent as a bare array. */
function asObject(shape: DtoClass, body: unknown): unknown {
  return Array.isArray(body) && fieldsOf(shape).has('items') ? { items: body } : body;
}
