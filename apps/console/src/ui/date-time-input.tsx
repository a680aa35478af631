import { TextInput, type TextInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';

interface Props extends Omit<TextInputProps, 'value' | 'onChange'> {
  value: string | null | undefined;
  onChange: (time: string | null) => void;
}

function toDatetimeLocalValue(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** Takes and gives an ISO time, but displays it in the user's time zone. */
export function DateTimeInput({ value, onChange, onBlur, ...input }: Props): ReactNode {
  // A half-typed time has no value yet, so keep the raw text until blur.
  const [draftText, setDraftText] = useState<string>();
  const time = new Date(value ?? NaN);
  return (
    <TextInput
      {...input}
      type="datetime-local"
      step={1}
      max="9999-12-31T23:59:59"
      value={draftText ?? (Number.isNaN(time.getTime()) ? '' : toDatetimeLocalValue(time))}
      onChange={({ target }) => {
        setDraftText(target.value);
        onChange(target.value ? new Date(target.value).toISOString() : null);
      }}
      onBlur={(event) => {
        setDraftText(undefined);
        onBlur?.(event);
      }}
    />
  );
}
