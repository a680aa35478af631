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
  const problem = errors.find((error) => error.path === path || error.path.startsWith(`${path}.`));
  return {
    value: valueAt(values, path) as T,
    set: (value) => set(path, value),
    error: problem && `${problem.message.charAt(0).toUpperCase()}${problem.message.slice(1)}`,
    readOnly,
  };
}

/** For the few checks that the server cannot make, as it would not know that something is meant to be new. */
export function fieldError(path: string, message: string): MusterError {
  return new MusterError(409, 'exists', message, [{ path, message }]);
}

/** Only the server validates, so that no rule is written twice. */
export function fieldErrorsOf(error: unknown): Schemas['FieldError'][] {
  return error instanceof MusterError ? error.errors : [];
}

/** Focuses the first invalid field inside the element after each error. */
export function useFocusOnError<T extends HTMLElement>(error: unknown): RefObject<T | null> {
  const form = useRef<T>(null);
  useEffect(() => {
    if (error) form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [error]);
  return form;
}
