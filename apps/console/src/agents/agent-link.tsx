import { Anchor, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAsOfSearch } from '../past/as-of';
import { Avatar } from '../ui/avatar';
import classes from '../ui/ui.module.css';
import { labelOf, useAgentName } from './agent-names';

export function agentPath(id: string, ...rest: string[]): string {
  return ['', 'agents', id, ...rest].map(encodeURIComponent).join('/');
}

export function AgentLink({ id }: { id: string }): ReactNode {
  const agent = useAgentName(id);
  const past = useAsOfSearch();
  if (!agent)
    return (
      <Text span c="dimmed">
        {agent === null ? id : '…'}
      </Text>
    );
  return (
    <Anchor component={Link} to={agentPath(id) + past}>
      {labelOf(agent)}
    </Anchor>
  );
}

export function AgentCard({ id, name, title }: { id: string; name: string; title: ReactNode }): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap" miw={0}>
      <Avatar name={name} />
      <div style={{ minWidth: 0 }}>
        <Link to={agentPath(id) + useAsOfSearch()} className={classes.subject}>
          {name}
        </Link>
        <Text size="xs" c="dimmed" lineClamp={1}>
          {title}
        </Text>
      </div>
    </Group>
  );
}

/** Appends ` · {label}{link}` to a line of details. */
export function AgentDetail({ id, label = '' }: { id?: string | null; label?: string }): ReactNode {
  if (!id) return null;
  return (
    <>
      {` · ${label}`}
      <AgentLink id={id} />
    </>
  );
}
