import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { Api, newWorkspace, ok } from '../support/api';
import { useMuster } from '../support/muster';
import { MusterProcess } from '../support/process';
import { eventually, newInstallation } from '../support/services';

const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';
const traceparent = `00-${TRACE_ID}-00f067aa0ba902b7-01`;

/** Serves as a collector and as a webhook's endpoint. */
async function receiver() {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await json(request) });
    response.setHeader('content-type', 'application/json').end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    at: (path) => received.filter((request) => request.path === path),
    close: () => server.close().closeAllConnections(),
  };
}

let outside;
beforeEach(async () => (outside = await receiver()));
afterEach(() => outside.close());

describe('with no exporter', () => {
  const muster = useMuster({ MUSTER_WEBHOOK_ALLOW: '127.0.0.1' });

  it("keeps a request's trace with its events and its run, and passes it on", async () => {
    const admin = await muster.workspace();
    const agent = await admin.createAgent({ name: 'ann', monthlyBudgetCents: 1 });
    await ok(admin.post('webhooks', { url: `${outside.url}/hook`, types: ['BudgetHardStopped'] }));
    await ok(admin.post('/v1/agents/@ann/runs', { runId: 'r' }, { traceparent, 'idempotency-key': 'k' }));
    const later = traceparent.replace('4bf9', 'aaaa');
    await ok(admin.put('/v1/agents/@ann/runs/r', { status: 'running', costCents: 2 }, { traceparent: later }));
    await admin.report(agent, 'r', { status: 'completed' });

    expect(await admin.read('agents/@ann/runs/r')).toMatchObject({ traceparent });
    const { items } = await admin.read('/v1/events?types=RunLogged');
    expect(items.map((event) => event.traceparent)).toEqual([traceparent, later, undefined]);
    await eventually(() =>
      expect(outside.at('/hook')).toMatchObject([{ headers: { traceparent: later }, body: { traceparent: later } }]),
    );
    expect(await ok(admin.post('audit/verify'))).toMatchObject({ ok: true });
  });

  it.each(['nonsense', `00-${'0'.repeat(32)}-00f067aa0ba902b7-01`, `${traceparent}-<b>`, traceparent.toUpperCase()])(
    'ignores the malformed traceparent %s',
    async (malformed) => {
      const admin = await muster.workspace();
      await ok(admin.post('agents', { name: 'ann', title: 'Ann' }, { traceparent: malformed }));
      expect((await admin.read('/v1/events')).items[0]).not.toHaveProperty('traceparent');
    },
  );

  it("shows each workspace's spend, stops, live states and waiting approvals", async () => {
    const admin = await muster.workspace();
    const [capped, editing, gone] = [
      await admin.createAgent({ monthlyBudgetCents: 1 }),
      await admin.createAgent({ selfEdit: { enabled: true } }),
      await admin.createAgent({ selfEdit: { enabled: true } }),
    ];
    await admin.report(capped, 'r', { status: 'error', costCents: 1.25 });
    await admin.report(gone, 'r', { status: 'running', costCents: 2 });
    await ok(admin.put('guardrails/workspace/gitPush', { decision: 'prompt' }));
    for (const agent of [editing, gone]) {
      const itself = await admin.asAgent(agent);
      await ok(itself.post(`/v1/agents/${agent.id}/self-edits`, { reason: 'Calmer', persona: 'Calm.' }));
      const check = { actions: ['gitPush'], requestApproval: { summary: 'Push it.' } };
      await ok(itself.post(`/v1/agents/${agent.id}/guardrail-checks`, check));
    }
    await ok(admin.delete(`agents/${gone.id}`));
    await ok(admin.post('emergency-stop', { reason: 'A drill' }));

    const label = `workspace="${admin.workspaceId}"`;
    await eventually(async () => {
      const lines = (await new Api(muster.url).read('/metrics')).split('\n').filter((line) => line.includes(label));
      expect(lines.map((line) => line.replace(label, 'w')).sort()).toEqual([
        'muster_agents{w,live_state="failed"} 1',
        'muster_agents{w,live_state="neverRun"} 1',
        'muster_budget_stopped_agents{w} 1',
        'muster_emergency_stop{w} 1',
        'muster_spent_cents{w} 3.25',
        'muster_waiting_approvals{w,kind="action"} 1',
        'muster_waiting_approvals{w,kind="release"} 0',
        'muster_waiting_approvals{w,kind="self_edit"} 1',
      ]);
    });
  });
});

describe('with the standard settings', () => {
  const start = (settings) =>
    MusterProcess.start(
      newInstallation({ OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', MUSTER_WEBHOOK_ALLOW: '127.0.0.1', ...settings }),
    );

  it("exports a request's spans, and the metrics", async () => {
    const muster = await start({ OTEL_EXPORTER_OTLP_ENDPOINT: outside.url, OTEL_METRIC_EXPORT_INTERVAL: '1000' });
    const admin = await newWorkspace(muster.url);
    await ok(admin.post('webhooks', { url: `${outside.url}/hook`, types: ['AgentPaused'] }));
    await admin.createAgent({ name: 'classified' });
    await ok(admin.post('agents/@classified/pause', undefined, { traceparent }));
    await eventually(() => expect(outside.at('/hook')).toHaveLength(1));
    await eventually(() => {
      const [{ scopeMetrics }] = outside.at('/v1/metrics').at(-1).body.resourceMetrics;
      expect(scopeMetrics.flatMap(({ metrics }) => metrics.map(({ name }) => name))).toEqual(
        expect.arrayContaining(['muster_agents', 'muster_events_appended_total', 'muster_append_duration_seconds']),
      );
    });
    expect(await muster.kill()).toBe(0);

    const exported = outside.at('/v1/traces').flatMap(({ body }) => body.resourceSpans);
    const spans = exported
      .flatMap(({ scopeSpans }) => scopeSpans[0].spans)
      .filter(({ traceId }) => traceId === TRACE_ID);
    const named = (name) => spans.find((span) => span.name === name);
    const request = named('POST /v1/admin/agents/:id/pause');
    expect([request, named('append agent'), named('webhook')].map((span) => span.parentSpanId)).toEqual([
      '00f067aa0ba902b7',
      request.spanId,
      request.spanId,
    ]);
    expect(outside.at('/hook')).toMatchObject([
      {
        headers: { traceparent: `00-${TRACE_ID}-${named('webhook').spanId}-01` },
        body: { traceparent: `00-${TRACE_ID}-${request.spanId}-01` },
      },
    ]);
    expect(exported[0].resource.attributes).toContainEqual({ key: 'service.name', value: { stringValue: 'muster' } });
    expect(JSON.stringify(exported)).not.toContain('classified');
  });

  it('serves and stops while the collector is down', async () => {
    outside.close();
    const muster = await start({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${outside.url}/v1/traces` });
    await (await newWorkspace(muster.url)).createAgent();
    expect(await muster.kill()).toBe(0);
    expect(muster.output).toContain('could not export telemetry');
  });
});
