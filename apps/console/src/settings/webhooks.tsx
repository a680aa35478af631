import { Anchor } from '@mantine/core';
import { EVENT_TYPES, type Schemas } from '@muster/client';
import { IconAlertTriangle, IconCircleCheck, IconPlayerPause, IconWebhook } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { AgentLink } from '../agents/agent-link';
import { AgentField } from '../agents/agent-select';
import { useFullList } from '../api/queries';
import { SwitchField, TagsField, TextField } from '../forms/fields';
import { useSession } from '../session/session';
import { count } from '../ui/format';
import { SecretDialog } from '../ui/secret-dialog';
import { Status } from '../ui/status';
import { TwoLines } from '../ui/text';
import { SettingsList } from './settings-list';

type Webhook = Schemas['WebhookView'];
type Fields = Schemas['WebhookFields'];

export function Webhooks(): ReactNode {
  const { api } = useSession();
  const [secret, setSecret] = useState<string>();
  const valuesOf = ({ url = '', description, types, agentId, enabled = true }: Partial<Webhook> = {}): Fields => ({
    url,
    description,
    types: types as Fields['types'],
    agentId,
    enabled,
  });
  return (
    <>
      <SettingsList<Webhook, Fields>
        title="Webhooks"
        about="Muster posts each event of the feed to these addresses, signed and in order."
        noun="webhook"
        icon={IconWebhook}
        from={useFullList('listWebhooks', {})}
        idOf={({ id }) => id}
        nameOf={({ url }) => url}
        columns={[
          {
            header: 'Address',
            cell: ({ id, url, description }) => (
              <TwoLines below={description}>
                <Anchor component={Link} to={id}>
                  {url}
                </Anchor>
              </TwoLines>
            ),
          },
          { header: 'State', cell: (webhook) => <WebhookState {...webhook} /> },
          { header: 'Events', cell: ({ types }) => types?.join(', ') ?? 'All' },
          { header: 'Agent', cell: ({ agentId }) => (agentId ? <AgentLink id={agentId} /> : 'All') },
        ]}
        valuesOf={valuesOf}
        save={async (body, webhook, options) => {
          if (webhook) await api.putWebhook({ webhookId: webhook.id, body }, options);
          else setSecret((await api.createWebhook({ body })).secret);
        }}
        remove={({ id }) => api.deleteWebhook({ webhookId: id })}
        removeWarning="Deliveries end, and its secret is erased."
      >
        <TextField path="url" label="Address" placeholder="https://" withAsterisk data-autofocus />
        <TextField path="description" label="Description" blank="null" />
        <TagsField
          path="types"
          label="Event types"
          blank="null"
          description="Leave it empty for all."
          suggestions={EVENT_TYPES.feed}
        />
        <AgentField path="agentId" label="Agent" blank="null" placeholder="All agents" />
        <SwitchField path="enabled" label="Deliver events" description="While this is off, they wait." />
      </SettingsList>
      {secret && <SecretDialog title="The signing secret" secret={secret} onClose={() => setSecret(undefined)} />}
    </>
  );
}

export function WebhookState({ enabled, delivery: { failures } }: Webhook): ReactNode {
  if (!enabled) return <Status label="Off" tone="quiet" icon={IconPlayerPause} />;
  return failures > 0 ? (
    <Status label={count(failures, 'failure')} tone="bad" icon={IconAlertTriangle} />
  ) : (
    <Status label="On" tone="good" icon={IconCircleCheck} />
  );
}
