import { Button, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { FieldGrid, SelectField, SwitchField, TagsField, TextField, type FieldProps } from '../forms/fields';
import { useField } from '../forms/form';
import { NumberField } from '../forms/number-fields';
import { valueAt } from '../forms/paths';
import { useAsOf } from '../past/as-of';
import { useCan } from '../session/session';
import { optionsOf } from '../ui/filters';
import { Panel } from '../ui/panel';
import type { Agent } from './draft';

export function PolicyTab({ agent }: { agent: Agent }): ReactNode {
  const [asOf] = useAsOf();
  const effective = useApiQuery('getRuntimePolicy', { id: agent.id }, { enabled: !asOf && !agent.deletedAt }).data;
  const policy = useField<object>('runtime_policy');
  const direct = useField<string | undefined>('runtime_policy.app.direct_completion.mode').value;
  const isAdmin = useCan('settings:write');

  /** The placeholder is the default, which `effective` reveals only where the saved policy has no value. */
  function field(path: string, label: string): FieldProps {
    const defaultValue = valueAt(agent.runtime_policy, path) === undefined && valueAt(effective, path);
    const placeholder =
      typeof defaultValue === 'number' || typeof defaultValue === 'string' ? String(defaultValue) : undefined;
    return { path: `runtime_policy.${path}`, label, placeholder, blank: 'absent' };
  }
  const numbers = (labels: Record<string, string>): ReactNode =>
    Object.entries(labels).map(([path, label]) => <NumberField key={path} {...field(path, label)} />);

  const reset = (
    <Button variant="default" size="xs" onClick={() => policy.set({})}>
      Restore all defaults
    </Button>
  );
  return (
    <>
      <Panel
        title="Context"
        about="An empty field has its default."
        action={!policy.readOnly && Object.keys(policy.value).length > 0 && reset}
      >
        <FieldGrid>
          {numbers({
            max_iterations: 'Iterations in a run',
            'context.max_tokens': 'Window, in tokens',
            'context.reserve_tokens': 'Reserved tokens',
            'context.history_share': "History's share of the window",
            'context.max_history_messages': 'Messages of history',
            'context.bootstrap_max_chars': 'Characters of profile in the prompt',
            'memory_flush.soft_threshold_tokens': 'Memory flush margin, in tokens',
          })}
        </FieldGrid>
      </Panel>
      <Panel title="Pruning" about="When old tool results are trimmed or cleared.">
        <FieldGrid>
          {numbers({
            'pruning.ttl_seconds': 'Seconds before pruning',
            'pruning.keep_last_assistants': 'Latest replies kept whole',
            'pruning.soft_trim_ratio': 'Trim at this share of the window',
            'pruning.hard_clear_ratio': 'Clear at this share of the window',
            'pruning.head_chars': 'Characters kept at the start',
            'pruning.tail_chars': 'Characters kept at the end',
          })}
        </FieldGrid>
        <TextField {...field('pruning.placeholder', 'Text in place of a cleared result')} />
      </Panel>
      <Panel title="Sessions">
        <FieldGrid>
          <SelectField
            {...field('session.scope', 'Scope')}
            placeholder="Default"
            choices={{ 'per-channel-peer': 'Per channel and peer', 'per-peer': 'Per peer' }}
          />
          {numbers({
            'session.idle_reset_minutes': 'Idle minutes before a reset',
            'session.index_prune_after_days': 'Days in the index',
            'session.index_max_entries': 'Entries in the index',
          })}
        </FieldGrid>
      </Panel>
      <Panel title="Child runs">
        <FieldGrid>
          {numbers({
            'children.max_depth': 'Depth',
            'children.max_concurrent': 'At once, in the whole tree',
            'children.max_per_parent': 'At once, for each parent',
            'children.timeout_seconds': 'Timeout, in seconds',
            'children.archive_after_minutes': 'Minutes until archived',
          })}
        </FieldGrid>
        <TagsField {...field('interaction.spawn_agent_ids', 'Ids of agents that it may spawn')} />
        <TagsField {...field('interaction.child_tool_deny', 'Tools denied to children')} />
        <TagsField {...field('interaction.child_leaf_tool_deny', 'Tools denied at the greatest depth')} />
      </Panel>
      <Panel title="Interaction">
        <TagsField {...field('interaction.user_ids', 'Ids of users')} />
        <TagsField
          {...field('interaction.elevated_telegram_user_ids', 'Elevated Telegram users')}
          description="Only an admin changes this."
          disabled={!isAdmin}
        />
        <TagsField {...field('interaction.session_agent_ids', 'Ids of agents whose sessions it is granted')} />
        <SelectField
          {...field('interaction.session_visibility', 'Sessions that it sees')}
          placeholder="Default"
          choices={{ self: 'This session', agent: 'All its own', granted: 'Also those granted' }}
        />
        <SwitchField {...field('interaction.session_send', 'It may send to other sessions')} />
      </Panel>
      <Panel title="App">
        <FieldGrid>
          <TextField {...field('app.reasoning_effort', 'Reasoning effort')} />
          <TextField {...field('app.service_tier', 'Service tier')} />
          <DirectCompletion />
          {direct &&
            numbers({
              'app.direct_completion.max_tokens': 'Tokens of a direct completion',
              'app.direct_completion.timeout_ms': 'Its timeout, in milliseconds',
            })}
        </FieldGrid>
      </Panel>
    </>
  );
}

/** Turning direct completion off also removes its limits, which are invalid without a mode. */
function DirectCompletion(): ReactNode {
  const { value, set, readOnly } = useField<{ mode: string } | null | undefined>(
    'runtime_policy.app.direct_completion',
  );
  return (
    <NativeSelect
      label="Direct completion"
      data={optionsOf({ '': 'Off', auto: 'Automatic', always: 'Always' })}
      value={value?.mode ?? ''}
      disabled={readOnly}
      onChange={({ target }) => set(target.value ? { ...value, mode: target.value } : undefined)}
    />
  );
}
