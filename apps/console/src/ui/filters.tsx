import { Group, NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { DateTimeInput } from './date-time-input';
import { useParam } from './url-state';

const DEBOUNCE_MS = 200;

export function SearchBox({ label }: { label: string }): ReactNode {
  const [search = '', setSearch] = useParam('q');
  const [typed, setTyped] = useState<string>();
  const commit = useDebouncedCallback(setSearch, DEBOUNCE_MS);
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
        commit(value);
      }}
      onBlur={() => {
        commit.flush();
        setTyped(undefined);
      }}
    />
  );
}

interface ChoiceProps {
  param: string;
  label: string;
  /** The label of the option that clears the filter. */
  any: string;
  choices: Record<string, string>;
  showsLabel?: boolean;
}

export function SelectFilter({ param, label, any, choices, showsLabel }: ChoiceProps): ReactNode {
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

export function PeriodFilter(): ReactNode {
  const [[from, setFrom], [to, setTo]] = [useParam('from'), useParam('to')];
  return (
    <Group gap="xs" flex="1 1 auto">
      <DateTimeInput label="From" flex="1 1 auto" value={from} onChange={setFrom} />
      <DateTimeInput label="Until" flex="1 1 auto" value={to} onChange={setTo} />
    </Group>
  );
}

/** Always includes `selected`, because a select whose value is missing shows its first option. */
export function optionsOf(
  choices: Record<string, string>,
  none?: string,
  selected = '',
): { value: string; label: string }[] {
  const entries = Object.entries(choices);
  if (none !== undefined) entries.unshift(['', none]);
  if (selected && !Object.hasOwn(choices, selected)) entries.push([selected, selected]);
  return entries.map(([value, label]) => ({ value, label }));
}
