import { Anchor } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { agentPath } from '../agents/agent-link';

/** Shows the whole id, since ids that a runtime makes up often differ only at their end. */
export function RunLink({ agentId, runId }: Schemas['RunRef']): ReactNode {
  return (
    <Anchor component={Link} to={agentPath(agentId, 'runs', runId)} style={{ overflowWrap: 'anywhere' }}>
      {runId}
    </Anchor>
  );
}
