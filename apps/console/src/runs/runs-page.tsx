import type { ReactNode } from 'react';
import { useAgentChoices } from '../agents/agent-link';
import { ChoiceFilter } from '../ui/filters';
import { PageHeader } from '../ui/page-header';
import { useParam } from '../ui/url-state';
import { RunList } from './run-list';

export function RunsPage(): ReactNode {
  const [agentId] = useParam('agent');
  const agents = useAgentChoices();
  return (
    <>
      <PageHeader title="Runs" about="The work that runtimes have dispatched and reported, newest first." />
      <RunList
        agentId={agentId}
        filters={<ChoiceFilter param="agent" label="Agent" any="Any agent" choices={agents} />}
      />
    </>
  );
}
