import { Anchor, Group, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAll } from '../api/reads';
import { useAsOfSearch } from '../past/as-of';
import { Monogram } from '../ui/monogram';
import classes from '../ui/ui.module.css';

export function agentPath(id: string, ...rest: string[]): string {
  return ['', 'agents', id, ...rest].map(encodeURIComponent).join('/');
}

/** Every agent that the user can see or could once see, for names and choices. */
export function useDirectory(): Schemas['AgentSummary'][] {
  return useAll('listAgents', { includeDeleted: true }).data ?? [];
}

/** The living agents' names by their ids. */
export function useAgentChoices(except?: string): Record<string, string> {
  return Object.fromEntries(
    useDirectory().flatMap(({ id, name, deletedAt }) => (deletedAt || id === except ? [] : [[id, name]])),
  );
}

export function AgentLink({ id }: { id: string }): ReactNode {
  const agent = useDirectory().find((each) => each.id === id);
  const past = useAsOfSearch();
  if (!agent)
    return (
      <Text span c="dimmed">
        {id}
      </Text>
    );
  return (
    <Anchor component={Link} to={agentPath(id) + past}>
      {agent.name}
      {agent.deletedAt && ' (deleted)'}
    </Anchor>
  );
}

/** An agent as the subject of a row. */
export function AgentCard({ id, name, title }: { id: string; name: string; title: ReactNode }): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap" miw={0}>
      <Monogram name={name} />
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
