import { Code, Text } from '@mantine/core';
import { IconFileZip } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { AgentField } from '../agents/agent-select';
import { save, useFetchBlob } from '../api/downloads';
import { DateTimeField, FieldGrid } from '../forms/fields';
import { FormDialogButton } from '../forms/form-dialog';

interface Values {
  agentId?: string;
  from?: string | null;
  to?: string | null;
}

export function EvidenceButton(): ReactNode {
  const fetchBlob = useFetchBlob();
  const submit = ({ agentId, from, to }: Values): Promise<string> =>
    save({
      name: 'evidence.zip',
      load: () => fetchBlob('audit/evidence', { agentId, from: from ?? undefined, to: to ?? undefined }),
    });
  return (
    <FormDialogButton<Values, string>
      button={{ label: 'Evidence pack', variant: 'default', leftSection: <IconFileZip size={16} /> }}
      title="Make an evidence pack"
      action="Download"
      size="lg"
      done={(name) => `Downloaded ${name}`}
      initial={{}}
      submit={submit}
    >
      <AgentField
        path="agentId"
        label="Agent"
        blank="absent"
        placeholder="Choose an agent"
        includeDeleted
        withAsterisk
      />
      <FieldGrid>
        <DateTimeField path="from" label="From" />
        <DateTimeField path="to" label="Until" />
      </FieldGrid>
      <Text c="dimmed">
        It holds a report on the agent's changes, approvals, releases and runs, with a proof of each event. Anyone can
        unpack it and check it with <Code>muster audit verify</Code>.
      </Text>
    </FormDialogButton>
  );
}
