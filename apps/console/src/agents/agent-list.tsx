import { Anchor, Text } from '@mantine/core';
import type { Input } from '@muster/client';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { usePagedList } from '../api/queries';
import { asOfSearch } from '../past/as-of';
import { Loaded } from '../ui/loaded';
import { agentPath } from './agent-link';

interface Props {
  filter: Input<'listAgents'>;
  lead?: string;
  none: string;
}

/** The names of the agents that match, as one sentence of links. */
export function AgentList({ filter, lead, none }: Props): ReactNode {
  return (
    <Loaded from={usePagedList('listAgents', filter)} empty={<Text c="dimmed">{none}</Text>}>
      {(agents) => (
        <Text>
          {lead && `${lead} `}
          {agents.map(({ id, name }, at) => (
            <Fragment key={id}>
              {at > 0 && ', '}
              <Anchor component={Link} to={agentPath(id) + asOfSearch(filter.asOf)}>
                {name}
              </Anchor>
            </Fragment>
          ))}
        </Text>
      )}
    </Loaded>
  );
}
