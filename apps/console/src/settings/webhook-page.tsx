import { Group } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconCheck, IconSend, IconX } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useParams } from 'react-router';
import { useApiQuery, usePagedList } from '../api/queries';
import { SelectField, SwitchField } from '../forms/fields';
import { FormDialogButton } from '../forms/form-dialog';
import { useCan, useSession } from '../session/session';
import { QueryTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { dateAndTime } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { SecretDialog } from '../ui/secret-dialog';
import { Status } from '../ui/status';
import { DescriptionList, TwoLines } from '../ui/text';
import { Time } from '../ui/time';
import { WebhookState } from './webhooks';

export function WebhookPage(): ReactNode {
  const { webhookId = '' } = useParams();
  const canWrite = useCan('settings:write');
  return (
    <Loaded from={useApiQuery('getWebhook', { webhookId })}>
      {(webhook) => (
        <>
          <Panel title={webhook.url} about={webhook.description} action={canWrite && <Actions webhookId={webhookId} />}>
            <DescriptionList
              items={{
                State: <WebhookState {...webhook} />,
                'Turned off because': webhook.disabledReason,
                Events: webhook.types?.join(', ') ?? 'All',
                Added: dateAndTime(webhook.createdAt),
                'Next try': webhook.delivery.retryAt && dateAndTime(webhook.delivery.retryAt),
              }}
            />
          </Panel>
          <Deliveries webhookId={webhookId} />
        </>
      )}
    </Loaded>
  );
}

function Deliveries({ webhookId }: { webhookId: string }): ReactNode {
  return (
    <QueryTable<Schemas['Delivery']>
      label="Deliveries"
      from={usePagedList('listDeliveries', { webhookId })}
      empty={<Empty icon={IconSend} title="No deliveries yet" />}

      keyOf={(_, at) => at}
      columns={[
        {
          header: 'Event',
          cell: ({ eventType, eventId }) => <TwoLines below={eventId}>{eventType}</TwoLines>,
        },
        {
          header: 'Outcome',
          cell: ({ delivered }) =>
            delivered ? (
              <Status label="Delivered" tone="good" icon={IconCheck} />
            ) : (
              <Status label="Failed" tone="bad" icon={IconX} />
            ),
        },
        { header: 'Answer', cell: ({ status, error }) => error ?? status },
        { header: 'Attempt', cell: ({ attempt }) => attempt, align: 'end' },
        { header: 'Sent', cell: ({ time }) => <Time at={time} />, align: 'end' },
      ]}
    />
  );
}

function Actions({ webhookId }: { webhookId: string }): ReactNode {
  const { api } = useSession();
  const [secret, setSecret] = useState<string>();
  const deliveries = usePagedList('listDeliveries', { webhookId }).data ?? [];
  const starts = Object.fromEntries(
    deliveries.flatMap(({ delivered, cursor, eventType, time }) =>
      delivered ? [[cursor, `All after the ${eventType} that was sent on ${dateAndTime(time)}`]] : [],
    ),
  );
  return (
    <Group gap="xs">
      <FormDialogButton
        button={{ label: 'Replay', variant: 'default' }}
        title="Replay events"
        action="Replay"
        done="Replaying"
        initial={{ after: '' }}
        submit={(body) => api.replayWebhook({ webhookId, body })}
      >
        <SelectField
          path="after"
          label="What to send"
          choices={{
            '': 'Choose…',
            ...starts,
            start: 'The whole history',
            now: 'Only new events, skipping those that wait',
          }}
          required
          description="Show more deliveries on the page to start further back."
          data-autofocus
        />
      </FormDialogButton>
      <FormDialogButton
        button={{ label: 'New secret', variant: 'default' }}
        title="Replace the signing secret?"
        action="Replace"
        initial={{ hasLeaked: false }}
        submit={async ({ hasLeaked }) => {
          const body = hasLeaked ? { overlapSeconds: 0 } : {};
          setSecret((await api.rotateWebhookSecret({ webhookId, body })).secret);
        }}
      >
        <SwitchField
          path="hasLeaked"
          label="Stop the old secret at once"
          description="Otherwise it signs too for a day, while you give your endpoint the new one."
        />
      </FormDialogButton>
      {secret && <SecretDialog title="The signing secret" secret={secret} onClose={() => setSecret(undefined)} />}
    </Group>
  );
}
