import {
  keysOf,
  pick,
  Refused,
  sameJson,
  type Stored,
  type StreamKey,
  type StreamKind,
} from '@muster/kernel';

export const MAX_WEBHOOKS = 20;

export interface WebhookSettings {
  url: string;
  description: string | null;
  /** Null is every public type. */
  types: string[] | null;
  agentId: string | null;
  /** While false, events wait. */
  enabled: boolean;
}

export interface Webhook extends WebhookSettings {
  id: string;
  createdAt: string;
  /** The cursor from which its deliveries began, or began again. Null is the start of the log. */
  after: string | null;
  /** How many replays were asked for. Progress from an earlier round is void. */
  round: number;
  /** Of the event that last changed it. */
  revision: number;
}

export type WebhookEvent =
  | { type: 'WebhookCreated'; data: WebhookSettings & { webhookId: string; after: string | null } }
  | { type: 'WebhookEdited'; data: { webhookId: string; changes: Partial<WebhookSettings> } }
  | { type: 'WebhookSecretRotated'; data: { webhookId: string } }
  | { type: 'WebhookReplayRequested'; data: { webhookId: string; after: string | null } }
  | { type: 'WebhookDeleted'; data: { webhookId: string } };

/** All of a workspace's webhooks. */
export const webhookStream: StreamKind<Webhook[], WebhookEvent> = {
  category: 'webhooks',
  events: {
    WebhookCreated: { summary: ({ webhookId, url }) => `Added the webhook ${webhookId} to ${url}` },
    WebhookEdited: {
      summary: ({ webhookId, changes }) =>
        `Changed ${keysOf(changes).join(', ')} of the webhook ${webhookId}`,
    },
    WebhookSecretRotated: { summary: ({ webhookId }) => `Replaced the secret of the webhook ${webhookId}` },
    WebhookReplayRequested: { summary: ({ webhookId }) => `Asked for a replay to the webhook ${webhookId}` },
    WebhookDeleted: { summary: ({ webhookId }) => `Deleted the webhook ${webhookId}` },
  },
  initial: [],
  evolve,
};

function evolve(webhooks: Webhook[], event: Stored<WebhookEvent>): Webhook[] {
  const { revision } = event;
  const changing = (change: (webhook: Webhook) => Partial<Webhook>): Webhook[] =>
    webhooks.map((held) =>
      held.id === event.data.webhookId ? { ...held, ...change(held), revision } : held,
    );

  switch (event.type) {
    case 'WebhookCreated': {
      const { webhookId: id, ...settings } = event.data;
      return [...webhooks, { id, ...settings, createdAt: event.metadata.time, round: 0, revision }];
    }
    case 'WebhookEdited':
      return changing(() => event.data.changes);
    case 'WebhookSecretRotated':
      return changing(() => ({}));
    case 'WebhookReplayRequested':
      return changing(({ round }) => ({ after: event.data.after, round: round + 1 }));
    case 'WebhookDeleted':
      return webhooks.filter(({ id }) => id !== event.data.webhookId);
  }
}

/** No agent's id holds a colon, so this is never an agent's secret. */
export function secretKeyOf(workspaceId: string, webhookId: string): StreamKey {
  return { workspaceId, id: `webhook:${webhookId}` };
}

export function webhookIn(webhooks: Webhook[], webhookId: string): Webhook {
  const webhook = webhooks.find(({ id }) => id === webhookId);
  if (!webhook) throw Refused.notFound('webhook');
  return webhook;
}

export function assertRoom(webhooks: Webhook[]): void {
  if (webhooks.length < MAX_WEBHOOKS) return;
  throw Refused.conflict(
    'too_many_webhooks',
    `The workspace has ${MAX_WEBHOOKS} webhooks. Delete one first.`,
  );
}

export function createWebhook(
  webhooks: Webhook[],
  webhookId: string,
  settings: Partial<WebhookSettings> & { url: string },
  after: string | null,
): WebhookEvent[] {
  assertRoom(webhooks);
  const defaults = { description: null, types: null, agentId: null, enabled: true };
  return [{ type: 'WebhookCreated', data: { webhookId, ...defaults, ...settings, after } }];
}

export function editWebhook(webhook: Webhook, wanted: Partial<WebhookSettings>): WebhookEvent[] {
  const changed = keysOf(wanted).filter((key) => !sameJson(wanted[key], webhook[key]));
  if (changed.length === 0) return [];
  return [{ type: 'WebhookEdited', data: { webhookId: webhook.id, changes: pick(wanted, changed) } }];
}
