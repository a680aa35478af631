import { readFileSync } from 'node:fs';
import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { environment, MusterProcess, outcomeOf, Process } from '../support/process';
import { scratchFolder } from '../support/services';
import { breaksBetween } from './breaks';
import { publicInterface } from './public-interface';
import { fileOf, pathIn, RELEASES } from './releases';

/** Each deliberate break, with words from its upgrade step in CHANGELOG.md. */
const DELIBERATE = {
  '0.1.0': {
    'replayWebhook (POST /v1/admin/webhooks/{webhookId}/replay): .body requires after': '`"after": "start"`',
    'listSpend (GET /v1/admin/spend): .200.items[].agentId may be null': '`agentId: null`',
    ...Object.fromEntries(
      [
        'getSeal (GET /v1/admin/audit/seals/{sealId}): .200 may lack heads',
        'getSeal (GET /v1/admin/audit/seals/{sealId}): .200 may lack orderHash',
        'issueSeal (POST /v1/admin/audit/seals): .201 may lack heads',
        'issueSeal (POST /v1/admin/audit/seals): .201 may lack orderHash',
        'listSeals (GET /v1/admin/audit/seals): .200.items[] may lack orderHash',
      ].map((change) => [change, 'no `heads` or `orderHash`']),
    ),
    'no longer: the client exports fileNames': '`fileNames`',
  },
};

const muster = useMuster();

describe.each(RELEASES)('a program for %s', (release) => {
  const pinned = () => JSON.parse(fileOf(release, 'interface.json'));

  it('finds every route, event, tool, export, command, setting and metric, but for the deliberate breaks', async () => {
    const breaks = breaksBetween(pinned(), await publicInterface(await muster.workspace()));
    expect(breaks.sort()).toEqual(Object.keys(DELIBERATE[release]).sort());
    for (const step of Object.values(DELIBERATE[release])) expect(readFileSync('CHANGELOG.md', 'utf8')).toContain(step);
  });

  it('would be told of a break of each kind', () => {
    const changed = pinned();
    const { schemas } = changed.openapi.components;
    changed.names.pop();
    delete changed.openapi.paths['/v1/me'];
    delete schemas.Budget.properties.spentCents;
    schemas.NewWorkspace.properties.name.maxLength = 1;
    delete changed.asyncapi.components.messages.AgentPaused;
    changed.mcpTools.pop();
    expect(breaksBetween(pinned(), changed)).toEqual(
      expect.arrayContaining(
        [/metric/, /getMe/, /spentCents is gone/, /name has a lower maxLength/, /event AgentPaused/, /tool/].map(
          (cause) => expect.stringMatching(cause),
        ),
      ),
    );
  });

  it("runs its README's walk-through", async () => {
    const settings = { MUSTER_DATA_DIR: scratchFolder(), PORT: '0' };
    const server = await MusterProcess.start(settings);
    const script = ['-eo', 'pipefail', pathIn(release, 'walk-through.sh')];
    const { status, stdout } = await outcomeOf('bash', script, {
      ...settings,
      PORT: new URL(server.url).port,
    });
    await server.kill();
    expect([status, stdout.match(/hardStopped: \w+/g).at(-1)]).toEqual([0, 'hardStopped: true']);
    expect(stdout).toContain("[ 'scout running paused', 'ranger neverRun active' ]");
  });

  it('runs its example runtime and its example subscriber', async () => {
    const admin = await muster.workspace();
    const subscriber = new Process(process.execPath, [pathIn(release, 'examples/subscriber.mjs')], {
      env: environment({
        MUSTER_URL: muster.url,
        MUSTER_TOKEN: admin.headers.authorization.replace('Bearer ', ''),
        MUSTER_WORKSPACE: admin.workspaceId,
      }),
    });
    await subscriber.says(/Starting with 0 agents/);
    await admin.createAgent({ name: 'scout' });
    await subscriber.says(/scout/);

    const { token } = await ok(admin.post('agents/@scout/tokens'));
    const runtime = [pathIn(release, 'examples/runtime/main.mjs'), '@scout', 'Count these words'];
    expect(await outcomeOf(process.execPath, runtime, { MUSTER_URL: muster.url, MUSTER_TOKEN: token })).toMatchObject({
      status: 0,
    });
    expect(await admin.list('agents/@scout/runs')).toMatchObject([{ status: 'completed', costCents: 20 }]);
    await subscriber.kill();
  });
});
