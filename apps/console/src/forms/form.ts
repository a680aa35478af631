import { MusterError, type Schemas } from '@muster/client';
import { createContext, use, useEffect, useRef, type RefObject } from 'react';
import { valueAt } from './paths';

export interface Form {
  values: unknown;
  set: (path: string, value: unknown) => void;
  errors: Schemas['FieldError'][];
  readOnly: boolean;
}

export interface Field<T> {
  value: T;
  set: (value: T) => void;
  error: string | undefined;
  readOnly: boolean;
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error('A field needs a form around it.');
  return form;
}

export function useField<T>(path: string): Field<T> {
  const { values, set, errors, readOnly } = useForm();
  const fault = errors.find((error) => isWithin(error.path, path));
  return {
    value: valueAt(values, path) as T,
    set: (value) => set(path, value),
    error: fault && `${fault.message.charAt(0).toUpperCase()}${fault.message.slice(1)}`,
    readOnly,
  };
}

export function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`);
}

/** The server has the rules, so the console repeats none of them. */
export function fieldErrorsOf(error: unknown): Schemas['FieldError'][] {
  return error instanceof MusterError ? error.errors : [];
}

/** Takes the focus to the first bad field inside an element, after each refusal. */
export function useFocusOnError<T extends HTMLElement>(error: unknown): RefObject<T | null> {
  const form = useRef<T>(null);
  useEffect(() => {
    if (error) form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [error]);
  return form;
}
