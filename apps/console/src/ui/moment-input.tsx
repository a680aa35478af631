import { TextInput, type TextInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';

interface Props extends Omit<TextInputProps, 'value' | 'onChange'> {
  value: string | null | undefined;
  onChange: (time: string | null) => void;
}

function wallClock(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** An ISO time, shown and typed in the user's own zone. */
export function MomentInput({ value, onChange, ...input }: Props): ReactNode {
  // A time that is half typed has no value yet, and must not be overwritten meanwhile.
  const [typed, setTyped] = useState<string>();
  const time = new Date(value ?? NaN);
  return (
    <TextInput
      {...input}
      type="datetime-local"
      step={1}
      max="9999-12-31T23:59:59"
      value={typed ?? (Number.isNaN(time.getTime()) ? '' : wallClock(time))}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value ? new Date(target.value).toISOString() : null);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
