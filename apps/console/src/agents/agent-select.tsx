import { Select, type SelectProps } from '@mantine/core';
import { useDebouncedValue, useDisclosure } from '@mantine/hooks';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { useInput, type FieldProps } from '../forms/fields';
import { useParam } from '../ui/url-state';
import { labelOf, useAgentName } from './agent-names';

const NONE = '(none)';
const SHOWN = 50;
const DEBOUNCE_MS = 200;

interface Props extends Omit<SelectProps, 'value' | 'onChange'> {
  /** Empty for no agent. */
  value: string;
  onChange: (id: string) => void;
  /** Also the label of the choice of no agent. */
  placeholder: string;
  except?: string;
  includeDeleted?: boolean;
}

/** Searches on the server, since a workspace can have thousands of agents. */
function AgentSelect({ value, onChange, except, includeDeleted, ...input }: Props): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  const [typed, setTyped] = useState('');
  const text = typed.trim().slice(0, 200);
  const [search] = useDebouncedValue(text, DEBOUNCE_MS);
  const chosen = useAgentName(value);
  const label = chosen ? labelOf(chosen) : value;
  const q = search === label ? undefined : search || undefined;
  const found = useApiQuery('listAgents', { q, includeDeleted, limit: SHOWN }, { enabled: isOpen, keepPrevious: true });
  const items = (found.data?.items ?? []).filter(({ id }) => id !== except);
  const options = new Map([[NONE, input.placeholder], ...items.map((agent) => [agent.id, labelOf(agent)] as const)]);
  const isSearching = text !== '' && text !== label;
  const isAnswered = search === text && !found.isPlaceholderData;
  // Until the server has answered, the list is that of an earlier search, from which a quick Enter must not choose.
  const matches = items.filter(({ name }) => isAnswered || name.toLowerCase().includes(text.toLowerCase()));
  const shown = new Set(isSearching ? matches.map(({ id }) => id) : options.keys());
  if (value) options.set(value, label);

  function chooseOnlyMatch(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !isOpen || !isSearching) return;
    event.preventDefault();
    const [only, another] = matches;
    if (!only || another) return;
    onChange(only.id);
    close();
  }

  return (
    <Select
      {...input}
      searchable
      allowDeselect={false}
      nothingFoundMessage={isAnswered ? 'No agent matches' : 'Searching…'}
      dropdownOpened={isOpen}
      onKeyDown={chooseOnlyMatch}
      data={[...options].map(([id, name]) => ({ value: id, label: name }))}
      filter={({ options: all }) => all.filter((option) => 'value' in option && shown.has(option.value))}
      value={value || null}
      onChange={(id) => onChange(id === null || id === NONE ? '' : id)}
      onSearchChange={setTyped}
      onDropdownOpen={open}
      onDropdownClose={close}
      onFocus={({ target }) => target.select()}
    />
  );
}

export function AgentField({
  path,
  blank,
  ...input
}: FieldProps & Pick<Props, 'placeholder' | 'except' | 'includeDeleted'>): ReactNode {
  const { set, ...field } = useInput<string>(path, blank);
  return <AgentSelect {...input} {...field} onChange={set} />;
}

/** Keeps the choice in the URL. It offers deleted agents too, whose history remains. */
export function AgentFilter({ param, showsLabel }: { param: string; showsLabel?: boolean }): ReactNode {
  const [value = '', setValue] = useParam(param);
  const label = showsLabel ? { label: 'Agent' } : { 'aria-label': 'Agent' };
  return <AgentSelect {...label} w={168} placeholder="Any agent" includeDeleted value={value} onChange={setValue} />;
}
