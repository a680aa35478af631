import { TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useInput, type FieldProps } from './fields';
import { parseCents, parseNumber } from './typed-number';

interface Props extends FieldProps {
  parse: (typed: string) => number | undefined;
  format: (value: number) => string;
  /** Stands in for the server's refusal, whose unit may be another. */
  explain?: (value: number | string, refusal: string) => string;
  leftSection?: string;
}

/**
 * A browser's own number input drops the characters that it does not know, and so makes 1250 of "12,50".
 * Here, what is no number is sent as it was typed, for the server to refuse.
 */
function Numeric({ path, blank = 'null', parse, format, explain, ...input }: Props): ReactNode {
  const { set, value, error, readOnly } = useInput<number | string>(path, blank);
  const [typed, setTyped] = useState('');
  const read = (text: string): number | string => parse(text) ?? text.trim();
  const held = typeof value === 'number' ? format(value) : value;
  return (
    <TextInput
      {...input}
      inputMode="decimal"
      autoComplete="off"
      readOnly={readOnly}
      error={error && (explain?.(value, error) ?? error)}
      value={read(typed) === value ? typed : held}
      onChange={({ target }) => {
        setTyped(target.value);
        set(read(target.value));
      }}
    />
  );
}

export function NumberField(props: FieldProps): ReactNode {
  return <Numeric {...props} parse={parseNumber} format={String} />;
}

/** Typed in dollars, and kept in cents. */
export function MoneyField(props: FieldProps): ReactNode {
  return (
    <Numeric
      {...props}
      leftSection="$"
      parse={parseCents}
      format={(cents) => (cents / 100).toFixed(2)}
      explain={(value, refusal) =>
        typeof value === 'number' ? `${refusal} (in cents)` : 'Must be dollars and cents, such as 12.50'
      }
    />
  );
}
