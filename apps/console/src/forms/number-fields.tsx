import { TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { money } from '../ui/format';
import { useInput, type FieldProps } from './fields';
import { parseCents, parseExactCents, parseNumber } from './parse-number';

interface Props extends FieldProps {
  parse: (typed: string) => number | undefined;
  format: (value: number) => string;
  /** Rewords the server's error, which may use another unit. */
  formatError?: (value: number | string, message: string) => string;
  leftSection?: string;
}

/**
 * A native number input drops unknown characters, which turns "12,50" into 1250. This text input sends
 * anything that is not a number unchanged, for the server to reject.
 */
function ParsedField({ path, blank = 'null', parse, format, formatError, ...input }: Props): ReactNode {
  const { set, value, error, readOnly } = useInput<number | string>(path, blank);
  const [typed, setTyped] = useState('');
  const read = (text: string): number | string => parse(text) ?? text.trim();
  const formatted = typeof value === 'number' ? format(value) : value;
  return (
    <TextInput
      {...input}
      inputMode="decimal"
      autoComplete="off"
      readOnly={readOnly}
      error={error && (formatError?.(value, error) ?? error)}
      value={read(typed) === value ? typed : formatted}
      onChange={({ target }) => {
        setTyped(target.value);
        set(read(target.value));
      }}
    />
  );
}

export function NumberField(props: FieldProps): ReactNode {
  return <ParsedField {...props} parse={parseNumber} format={String} />;
}

/** For a cost or a price, which unlike a cap can have fractions of a cent. */
export function ExactMoneyField(props: FieldProps): ReactNode {
  return (
    <ParsedField
      {...props}
      leftSection="$"
      parse={parseExactCents}
      format={(cents) => money(cents).replace(/[$,]/g, '')}
      formatError={(value, message) =>
        typeof value === 'number' ? `${message} (in cents)` : 'Must be dollars, such as 0.075'
      }
    />
  );
}

export function MoneyField(props: FieldProps): ReactNode {
  return (
    <ParsedField
      {...props}
      leftSection="$"
      parse={parseCents}
      format={(cents) => (cents / 100).toFixed(2)}
      formatError={(value, message) =>
        typeof value === 'number' ? `${message} (in cents)` : 'Must be dollars and cents, such as 12.50'
      }
    />
  );
}
