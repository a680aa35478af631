import { Code, List, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconEraser } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { AgentLink } from '../agents/agent-link';
import { usePagedList } from '../api/queries';
import { TextareaField, TextField } from '../forms/fields';
import { fieldError } from '../forms/form';
import { ConfirmDialog, FormDialog } from '../forms/form-dialog';
import { useCan, useSession } from '../session/session';
import { QueryTable } from '../ui/data-table';
import { DialogButton } from '../ui/dialog';
import { Empty } from '../ui/empty';
import { count, dateAndTime } from '../ui/format';
import { PageHeader } from '../ui/page-header';

const PLACES_SHOWN = 10;

export function RedactionsPage(): ReactNode {
  return (
    <>
      <PageHeader title="Redactions" about="Texts that were masked in all of the history. Earlier seals still verify.">
        {useCan('settings:write') && (
          <DialogButton label="Redact a text" leftSection={<IconEraser size={16} />}>
            {(close) => <RedactDialog onClose={close} />}
          </DialogButton>
        )}
      </PageHeader>
      <QueryTable<Schemas['Redaction']>
        label="Redactions"
        from={usePagedList('listRedactions', {})}
        empty={<Empty icon={IconEraser} title="Nothing has been redacted" />}
        keyOf={({ id }) => id}
        columns={[
          { header: 'Reason', cell: ({ reason }) => reason },
          { header: 'By', cell: ({ by }) => by.name },
          { header: 'Masked in', cell: ({ events }) => count(events, 'event') },
          { header: 'When', cell: ({ time }) => dateAndTime(time), align: 'end' },
        ]}
      />
    </>
  );
}

function StreamName({ stream }: { stream: string }): ReactNode {
  const agentId = /^agent-[^:]+:(.+)$/.exec(stream)?.[1];
  return agentId ? <AgentLink id={agentId} /> : stream;
}

type Plan = Schemas['RedactionResult'] & { body: Schemas['RedactionFields'] };

/** A dry run comes first, since a redaction cannot be undone. */
function RedactDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { api } = useSession();
  const [plan, setPlan] = useState<Plan>();

  async function search({ text, reason }: Plan['body']): Promise<Plan> {
    const body = { text: text.trim(), reason };
    const found = await api.redactText({ body: { ...body, dryRun: true } });
    if (found.events === 0) throw fieldError('text', 'The history does not hold this text. It must match exactly.');
    return { ...found, body };
  }

  if (!plan)
    return (
      <FormDialog
        key="search"
        title="Redact a text"
        action="Find it"
        size="lg"
        initial={{ text: '', reason: '' }}
        submit={search}
        onDone={setPlan}
        onClose={onClose}
      >
        <TextareaField
          path="text"
          label="Text"
          rows={2}
          description="Such as a key or a person's name. It is not stored."
          withAsterisk
          data-autofocus
        />
        <TextField
          path="reason"
          label="Reason"
          description="It is kept for good, so it must not hold a secret itself."
          withAsterisk
        />
      </FormDialog>
    );
  return (
    <ConfirmDialog
      title={`Mask the text in ${count(plan.events, 'event')}?`}
      action="Redact"
      size="lg"
      isDestructive
      done={({ events }: Schemas['RedactionResult']) => `Masked the text in ${count(events, 'event')}`}
      submit={() => api.redactText({ body: plan.body })}
      onClose={onClose}
    >
      <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {plan.body.text}
      </Code>
      <List size="sm" style={{ overflowWrap: 'anywhere' }}>
        {plan.places.slice(0, PLACES_SHOWN).map(({ eventId, stream, fields }) => (
          <List.Item key={eventId}>
            {fields.join(', ')} in <StreamName stream={stream} />
          </List.Item>
        ))}
      </List>
      <Text>
        This cannot be undone. The workspace's lists pause while they are rebuilt. The text's bytes stay in the store
        until an operator purges the log, and a leaked key must still be revoked.
      </Text>
    </ConfirmDialog>
  );
}
