export type DtoClass<T extends object = object> = new () => T;

export interface FieldOptions {
  description?: string;
  optional?: boolean;
  nullable?: boolean;
  /** A credential in the text is masked. It is for a note whose request must not fail over one. */
  masked?: boolean;
}

export const optional = { optional: true };
export const optionalOrNull = { optional: true, nullable: true };

/** What the validation of a request needs to know about a field, beyond class-validator's constraints. */
export interface Field {
  options: FieldOptions;
  nested?: DtoClass;
  isList?: boolean;
  fromText?: (text: string) => unknown;
  /** Declares the same field on another class. In a merge patch, null may stand for any part of it. */
  redeclare(options: FieldOptions, asPatch: boolean): PropertyDecorator;
}

const FIELDS = Symbol('fields');
const IGNORED = Symbol('ignored');
const NO_FIELDS: ReadonlyMap<string, Field> = new Map();

export function fieldsOf(shape: DtoClass): ReadonlyMap<string, Field> {
  return (shape.prototype as { [FIELDS]?: Map<string, Field> })[FIELDS] ?? NO_FIELDS;
}

export function addField(prototype: object, name: string, field: Field): void {
  const fields = new Map(fieldsOf(prototype.constructor as DtoClass)).set(name, field);
  Object.defineProperty(prototype, FIELDS, { value: fields, configurable: true });
}

export function ignoredBy(shape: DtoClass): readonly string[] {
  return (Reflect.getMetadata(IGNORED, shape) as string[] | undefined) ?? [];
}

/** Names read-only fields that are dropped rather than refused, so that a response can be sent back in a PUT. */
export function DropReadOnlyFields(...names: string[]): ClassDecorator {
  return (shape) => Reflect.defineMetadata(IGNORED, names, shape);
}
