import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { orgStream } from '@muster/agents';
import { sessionStream } from '@muster/identity';
import { secretCheckStream } from '@muster/vault';
import { deliveryStream } from '@muster/webhooks';
import { gitPushStream } from '../../libs/interfaces/gateway/src/smart-http/push.events';
import { newWorkspace, ok } from '../support/api';
import { holdsPath } from '../support/holds';
import { importInto, markdown } from '../support/imports';
import { untilQuiet } from '../support/inspect';
import { eventually, tokenFor } from '../support/services';

const CHECKS = { workspaceId: null, id: 'all' };

const TRACEPARENT = `00-${'ab'.repeat(16)}-${'cd'.repeat(8)}-01`;

const ASKED = [
  'workspaces/acme',
  'workspaces/acme/members',
  'agents?includeDeleted=true',
  'agents/@scout',
  'agents/scout/versions',
  'agents/scout/versions/2',
  'agents/scout/versions/2/diff',
  'agents/scout/blame',
  'agents/scout/labels',
  'agents/scout/tokens',
  'agents/scout/budget',
  'agents/scout/guardrails',
  'agents/scout/runs/root/prompt',
  'self-edits',
  'runs',
  'presence',
  'org-chart',
  'spend?groupBy=agent,model',
  'spend?groupBy=run,tag:customer',
  'agents/@payer/budget',
  'agents/@released/labels',
  'agents/@released/version-stats',
  'release-requests',
  'approvals',
  'emergency-stop',
  'git-remotes',
  'skills',
  'models',
  'runtime-profiles',
  'budget-policies',
  'guardrails',
  'audit/seals',
  'audit/keys',
  'audit/redactions',
  'agents/@imported',
  'audit?limit=500&excludeType=MailPasswordRead',
];

async function stockCatalogue(admin) {
  const entries = {
    skills: (name) => ({ name, description: 'Commits work.', shared: true }),
    models: (modelId) => ({ adapterId: 'acme', modelId }),
    'runtime-profiles': (name) => ({ name, protocolFamily: 'cli', command: 'run' }),
    'budget-policies': (name) => ({ name, monthlyBudgetCents: 1000, scope: 'pooled' }),
  };
  const kept = {};
  for (const [path, entry] of Object.entries(entries)) {
    kept[path] = (await ok(admin.post(path, entry('kept')))).id;
    await ok(admin.delete(`${path}/${(await ok(admin.post(path, entry('dropped')))).id}`));
  }
  return kept;
}

async function editScout(admin, itself) {
  await ok(
    admin.patch(
      'agents/scout',
      { persona: 'Curious. 정찰', mail: { password: 'first' } },
      { 'x-change-message': 'A%20voice' },
    ),
  );
  await ok(admin.patch('agents/scout', { mail: { password: null } }));
  for (const action of ['versions/1/revert', 'pause', 'resume', 'archive', 'unarchive'])
    await ok(admin.post(`agents/scout/${action}`));
  await ok(admin.patch('agents/scout', { mail: { imapHost: 'mail.example.test', password: 'second' } }));
  await admin.read('/v1/agents/scout/mail-password');
  for (const label of ['production', 'canary']) await ok(admin.put(`agents/scout/labels/${label}`, { version: 2 }));
  await ok(admin.delete('agents/scout/labels/canary'));
  for (const decision of ['approve', 'reject', undefined]) {
    const { id } = await ok(
      itself.post('/v1/agents/scout/self-edits', {
        reason: 'Clearer',
        sections: { '$5.00': `To ${decision}.` },
      }),
    );
    if (decision) await ok(admin.post(`agents/scout/self-edits/${id}/${decision}`, { comment: 'Seen' }));
  }
}

async function runScout(admin, itself, clock) {
  const scout = { id: 'scout' };
  await ok(itself.post('/v1/agents/scout/runs', { runId: 'root', context: 'Ticket 7' }, { traceparent: TRACEPARENT }));
  await itself.report(scout, 'root', { costCents: 85.000001, modelId: 'kept' });
  for (let child = 0; child < 2; child++) {
    const { id } = await ok(itself.post('/v1/agents/scout/runs/root/children'));
    await itself.report(scout, id, { status: 'completed', costCents: 10 });
  }
  clock.advance(120_000);
  await itself.report(scout, 'root', { costCents: 85.000001 });
  await itself.report(scout, 'root', { status: 'completed' });
  await ok(admin.patch('agents/scout', { monthlyBudgetCents: 500 }));
  for (const action of ['gitPush', 'prCreate'])
    await ok(admin.put(`guardrails/agent/scout/${action}`, { decision: 'deny' }));
  await ok(admin.delete('guardrails/agent/scout/prCreate'));
  await ok(itself.post('/v1/agents/scout/guardrail-checks', { actions: ['gitPush'] }));
  await itself.get('agents');
}

async function holdAndCorrect(admin, budgetPolicyId) {
  await ok(admin.post('models', { adapterId: 'acme', modelId: 'priced', prices: { input: 300, output: 1500 } }));
  const payer = await admin.createAgent({ name: 'payer', budgetPolicyId, dailyBudgetCents: 400, runBudgetCents: 300 });
  const path = holdsPath(payer, 'paid');
  const call = { modelId: 'priced', inputTokens: 9000, maxOutputTokens: 1000, tags: { customer: 'acme' } };
  const [settled, released] = [await ok(admin.post(path, call)), await ok(admin.post(path, { cents: 5 }))];
  await ok(admin.put(`${path}/${settled.id}`, { inputTokens: 8000, cachedInputTokens: 2000, outputTokens: 700 }));
  await ok(admin.delete(`${path}/${released.id}`));
  await ok(admin.post(path, { cents: 7, ttlSeconds: 86_400 }));
  await admin.report(payer, 'paid', { costCents: 900 });
  await eventually(async () => expect(await admin.history(`agentId=${payer.id}`)).toContain('BudgetWarningRaised'));
  await ok(admin.post(`agents/${payer.id}/runs/paid/corrections`, { costCents: 4, reason: 'A typo' }));
  await admin.report(payer, 'paid', { status: 'completed' });
}

async function release(admin, reviewer) {
  const { id } = await admin.createAgent({ name: 'released' });
  await ok(admin.patch(`agents/${id}`, { persona: 'Bolder.' }));
  const ask = async (path, body, method = 'PUT') => ok(admin.send(method, path, body));
  const decide = (request, verdict) => ok(reviewer.post(`release-requests/${request.id}/${verdict}`));
  await ask('workspaces/acme', { protectedLabels: ['live', 'kept', 'freed'] }, 'PATCH');
  const [kept, freed] = (await ask('workspaces/acme', { protectedLabels: ['live'] }, 'PATCH')).releaseRequests;
  await decide(kept, 'reject');
  await decide(freed, 'approve');

  const live = `agents/${id}/labels/live`;
  await decide(await ask(live, { version: 1 }), 'reject');
  await ask(live, { version: 2 });
  await decide(
    await ask(live, { version: 1, canary: { version: 2, percent: 100, maxFailureRate: 0, minRuns: 1 } }),
    'approve',
  );
  await ok(admin.post(`/v1/agents/${id}/runs`, { runId: 'failing', label: 'live' }));
  await admin.report({ id }, 'failing', { status: 'error', scores: { quality: 0.2 } });
}

async function control(admin, reviewer, store) {
  const { runToken, agentId } = await ok(admin.post('/v1/agents/@released/runs', { runId: 'asking', label: 'live' }));
  const check = (more) =>
    ok(admin.bearing(runToken).post('/v1/agents/@released/guardrail-checks', { actions: ['prPublish'], ...more }));
  await ok(admin.put('guardrails/workspace/prPublish', { decision: 'prompt', locked: true }));
  for (const verdict of ['approve', 'reject']) {
    const { approvalId } = await check({ requestApproval: { summary: 'Publish it.' } });
    await ok(reviewer.post(`approvals/${approvalId}/${verdict}`));
    await check({ approvalId });
  }
  await ok(admin.post('agents/@released/runs/asking/cancel', { reason: 'Done' }));
  await ok(admin.post('emergency-stop', { reason: 'A drill' }));
  await ok(admin.delete('emergency-stop'));

  const url = 'https://git.example.test/app.git';
  for (const id of ['app', 'dropped']) await ok(admin.post('git-remotes', { id, url }));
  await ok(admin.delete('git-remotes/dropped'));
  const refs = [{ ref: 'refs/heads/main', from: '0'.repeat(40), to: '1'.repeat(40) }];
  const data = { remoteId: 'app', url, refs, runId: 'asking', outcome: 'answered', acceptedRefs: ['refs/heads/main'] };
  await store(gitPushStream, { workspaceId: 'acme', agentId }, { type: 'GitPushEnded', data });
}

async function importAndRedact(admin) {
  const files = {
    'agents/imported.md': markdown('name: imported\ntools: Read, Grep', 'Ask Wilhelmina Example first.'),
    'skills/deploy/SKILL.md': markdown('name: deploy\ndescription: Deploys'),
    'skills/deploy/run.sh': '#!/bin/sh\n',
  };
  await importInto(admin, files, { source: 'handbook' });
  await ok(admin.post('audit/seals'));
  await ok(admin.post('audit/redactions', { text: 'Wilhelmina Example', reason: 'She asked' }));
}

async function takeOverOrphan(admin) {
  const owner = await admin.member('editor', { subject: 'owner' });
  const inGroup = owner.bearing(await tokenFor('owner', { groups: ['reviewers'] }));
  await ok(inGroup.put('agents/orphan', { name: 'orphan', title: 'Orphan', visibility: 'private' }));
  await ok(admin.delete('workspaces/acme/members/owner'));
  await eventually(async () => expect(await admin.history('actor=orphaned-agents')).not.toEqual([]));
  await ok(admin.post('agents/orphan/take-over'));
}

async function deliver(admin) {
  const receiver = createServer((_, response) => response.end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const { id } = await ok(
    admin.post('webhooks', {
      url: `http://127.0.0.1:${receiver.address().port}/`,
      types: ['BudgetHardStopped'],
    }),
  );
  await ok(admin.post(`webhooks/${id}/rotate-secret`));
  await ok(admin.post(`webhooks/${id}/replay`, { after: 'start' }));
  await eventually(async () => expect(await admin.list(`webhooks/${id}/deliveries`)).toHaveLength(1));
  await ok(admin.patch(`webhooks/${id}`, { enabled: false }));
  receiver.close().closeAllConnections();
  await ok(
    admin.delete(`webhooks/${(await ok(admin.post('webhooks', { url: 'http://127.0.0.1:9/', enabled: false }))).id}`),
  );
  return id;
}

/** Stores every type of event, and gives what is needed to check the result later. */
export async function play({ url, clock, platform }) {
  clock.set('2027-01-15T09:00:00Z');
  const admin = await newWorkspace(url, 'acme');
  await ok(admin.patch('workspaces/acme', { name: 'Acme' }));
  for (const subject of ['group:reviewers', 'leaver']) await admin.member('auditor', { subject });
  await ok(admin.delete('workspaces/acme/members/leaver'));
  const kept = await stockCatalogue(admin);

  const scout = {
    name: 'scout',
    title: 'Scout',
    monthlyBudgetCents: 100,
    selfEdit: { enabled: true },
    metadata: { $a: { 'b.c': [1] } },
  };
  await ok(admin.put('agents/scout', { ...scout, runtimeProfileId: kept['runtime-profiles'] }));
  const { token: agentToken } = await ok(admin.post('agents/scout/tokens', { name: 'kept' }));
  await ok(admin.delete(`agents/scout/tokens/${(await ok(admin.post('agents/scout/tokens'))).id}`));
  await editScout(admin, admin.bearing(agentToken));
  await runScout(admin, admin.bearing(agentToken), clock);

  const request = [
    'agents/@scout/clone',
    { name: 'ranger', reportsTo: 'scout', budgetPolicyId: kept['budget-policies'] },
    { 'idempotency-key': 'k1' },
  ];
  const clone = await ok(admin.post(...request));
  await admin.report(clone, 'pooled', { status: 'error', error: 'Boom', costCents: 3 });
  await ok(admin.post(`agents/${clone.id}/versions/1/revert`, undefined, { 'idempotency-key': 'k2' }));
  await ok(admin.delete(`agents/${(await admin.createAgent({ name: 'gone', visibility: 'private' })).id}`));
  await holdAndCorrect(admin, kept['budget-policies']);
  await takeOverOrphan(admin);
  const webhookId = await deliver(admin);
  clock.advance(11 * 60_000);
  await eventually(async () => expect(await platform.streams.latest(secretCheckStream, CHECKS)).toHaveLength(1));

  // What only a lost race, a browser, a Git host or a very long feed leads to is stored directly.
  const origin = { actor: clone.createdBy, correlationId: randomUUID(), causationId: randomUUID() };
  const store = (kind, key, ...events) => platform.streams.execute(kind, key, origin, () => events);
  const reviewer = await admin.member('editor', { subject: 'reviewer' });
  await release(admin, reviewer);
  await control(admin, reviewer, store);
  const { last } = await platform.streams.latest(orgStream, { workspaceId: 'acme' });
  const lost = {
    change: { agentId: 'scout', seat: null },
    append: { ...last.append, stream: 'agent-acme:scout' },
  };
  await store(
    orgStream,
    { workspaceId: 'acme' },
    { type: 'OrgChangeIntended', data: lost },
    { type: 'OrgChangeVoided', data: {} },
  );
  await store(sessionStream, { workspaceId: null, id: 'ended' }, { type: 'SignedOut', data: {} });

  const progress = await platform.streams.latest(deliveryStream, { workspaceId: 'acme', id: webhookId });
  await store(
    deliveryStream,
    { workspaceId: 'acme', id: webhookId },
    { type: 'DeliverySkippedAhead', data: { progress } },
  );

  await importAndRedact(admin);
  await untilQuiet(url);
  await admin.read('audit/export');
  await ok(admin.post('audit/seals'));
  // Reading a password is audited, so one more seal follows it. The shutdown then has none to add.
  const answers = { '/v1/agents/scout/mail-password': await admin.read('/v1/agents/scout/mail-password') };
  await ok(admin.post('audit/seals'));
  for (const path of [...ASKED, `webhooks/${webhookId}/deliveries`]) answers[path] = await admin.read(path);
  return {
    time: clock.now(),
    workspaceId: 'acme',
    agentToken,
    answers,
    repeated: { request, answer: clone },
  };
}
