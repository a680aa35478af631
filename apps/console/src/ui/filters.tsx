import { NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useParam } from './url-state';

const TYPING_PAUSE_MS = 200;

/** Writes to the parameter `q`. */
export function SearchBox({ label }: { label: string }): ReactNode {
  const [search = '', setSearch] = useParam('q');
  const [typed, setTyped] = useState<string>();
  const settle = useDebouncedCallback(setSearch, TYPING_PAUSE_MS);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} />}
      flex="1 1 14rem"
      maw={420}
      maxLength={200}
      value={typed ?? search}
      onChange={({ target: { value } }) => {
        setTyped(value);
        settle(value);
      }}
      onBlur={() => {
        settle.flush();
        setTyped(undefined);
      }}
    />
  );
}

interface ChoiceProps {
  param: string;
  label: string;
  /** The name of choosing none. */
  any: string;
  choices: Record<string, string>;
  showsLabel?: boolean;
}

export function ChoiceFilter({ param, label, any, choices, showsLabel }: ChoiceProps): ReactNode {
  const [value = '', setValue] = useParam(param);
  return (
    <NativeSelect
      aria-label={label}
      label={showsLabel && label}
      w={168}
      data={optionsOf(choices, any, value)}
      value={value}
      onChange={({ target }) => setValue(target.value)}
    />
  );
}

/** A select shows its first option when it lacks the one that is held, so that one is always among them. */
export function optionsOf(
  choices: Record<string, string>,
  none?: string,
  held = '',
): { value: string; label: string }[] {
  const entries = Object.entries(choices);
  if (none !== undefined) entries.unshift(['', none]);
  if (held && !Object.hasOwn(choices, held)) entries.push([held, held]);
  return entries.map(([value, label]) => ({ value, label }));
}
