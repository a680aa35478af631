import { OVERSEERS, READERS } from './who';

const SUBSCRIBERS = 'admin auditor subscriber';

export const ACCESS = {
  'GET /v1/admin/audit': OVERSEERS,
  'GET /v1/admin/audit/export': OVERSEERS,
  'GET /v1/admin/audit/evidence': OVERSEERS,
  'POST /v1/admin/audit/seals': OVERSEERS,
  'GET /v1/admin/audit/seals': OVERSEERS,
  'GET /v1/admin/audit/seals/{sealId}': OVERSEERS,
  'GET /v1/admin/audit/proofs/{eventId}': OVERSEERS,
  'GET /v1/admin/audit/proofs': OVERSEERS,
  'POST /v1/admin/audit/redactions': 'admin',
  'GET /v1/admin/audit/redactions': OVERSEERS,
  'GET /v1/admin/audit/keys': OVERSEERS,
  'POST /v1/admin/audit/verify': OVERSEERS,
  'GET /v1/admin/agents/{id}/blame': READERS,

  'GET /asyncapi.json': 'anyone',
  'GET /v1/events': SUBSCRIBERS,
  'GET /v1/events/snapshot': SUBSCRIBERS,
  'GET /v1/events/stream': SUBSCRIBERS,

  'POST /v1/admin/webhooks': 'admin',
  'GET /v1/admin/webhooks': OVERSEERS,
  'GET /v1/admin/webhooks/{webhookId}': OVERSEERS,
  'PUT /v1/admin/webhooks/{webhookId}': 'admin',
  'PATCH /v1/admin/webhooks/{webhookId}': 'admin',
  'DELETE /v1/admin/webhooks/{webhookId}': 'admin',
  'POST /v1/admin/webhooks/{webhookId}/rotate-secret': 'admin',
  'POST /v1/admin/webhooks/{webhookId}/replay': 'admin',
  'GET /v1/admin/webhooks/{webhookId}/deliveries': OVERSEERS,
};

const IDLE_WEBHOOK = { url: 'https://receiver.invalid/', enabled: false };

export const QUERIES = {
  'GET /v1/admin/audit/evidence': '?agentId={id}',
  'GET /v1/admin/audit/proofs': '?from={sealId}&to={sealId}',
};

export const BODIES = {
  'POST /v1/admin/audit/redactions': { text: 'is nowhere', reason: 'A test' },
  'POST /v1/admin/webhooks': IDLE_WEBHOOK,
  'PUT /v1/admin/webhooks/{webhookId}': IDLE_WEBHOOK,
  'POST /v1/admin/webhooks/{webhookId}/replay': { after: 'now' },
};

export async function furnish(admin, _, route) {
  // Every answer is read to its end, so the event stream is asked to have one.
  admin.headers.prefer = 'wait=0';
  const idOf = async (isNeeded, path, body) =>
    isNeeded.test(route) ? (await admin.post(path, body)).body.id : 'unused';
  const webhookId = await idOf(/{webhookId}/, 'webhooks', IDLE_WEBHOOK);
  const eventId = route.includes('{eventId}') ? (await admin.read('audit')).items[0].id : 'unused';
  return { parts: { webhookId, eventId, sealId: await idOf(/{sealId}|proofs/, 'audit/seals') } };
}
