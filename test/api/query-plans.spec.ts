import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { eventually } from '../support/services';

const AGENTS = 150;

describe("MongoDB's own record of how it answers", () => {
  const muster = useMuster();
  let admin;

  beforeAll(async () => {
    // Newer servers leave a query out of the profile when they cannot lock it at once. Older ones lack the setting.
    const patience = { setParameter: 1, internalQueryGlobalProfilingLockDeadlineMs: 10_000 };
    await muster.platform.db
      .admin()
      .command(patience)
      .catch(({ codeName }) => expect(codeName).toBe('InvalidOptions'));

    admin = await muster.workspace();
    const busy = await admin.createAgent({ name: 'busy', selfEdit: { enabled: true } });
    const self = await admin.asAgent(busy);
    for (let index = 0; index < AGENTS; index++) {
      const isFew = index % 25 === 0;
      const agent = await admin.createAgent(isFew ? { role: 'qa', skills: ['review'], reportsTo: busy.id } : {});
      await admin.report(agent, 'run', { status: isFew ? 'error' : 'completed', costCents: 1 });
      await admin.report(busy, `run-${index}`, { status: isFew ? 'error' : 'completed' });
      if (isFew) await ok(self.post('/v1/agents/@busy/self-edits', { reason: 'Why not.', persona: `${index}` }));
    }
    await ok(admin.patch('agents/@busy', { title: 'Busy' }, { 'x-correlation-id': 'traced' }));
    await Promise.all(['agents', 'presence', 'audit'].map((list) => admin.read(list)));
  });

  /** The queries that match, of those that MongoDB ran during the work. */
  async function profiled(filter, work) {
    const { db } = muster.platform;
    const profile = db.collection('system.profile');
    await profile.drop();
    await db.command({ profile: 2 });
    await work(() => profile.find(filter).toArray()).finally(() => db.command({ profile: 0 }));
    return profile.find(filter).toArray();
  }

  const LISTING = { 'command.aggregate': { $exists: true, $ne: 'leases' } };
  const BY_INDEX = expect.stringMatching(/^IXSCAN/);

  it.each([
    'agents?',
    'agents?includeDeleted=true',
    'agents?q=agent',
    'agents?lifecycleStatus=active',
    'agents?role=qa',
    'agents?skill=review',
    'agents?reportsTo=@busy',
    'presence?',
    'runs?',
    'runs?status=error',
    'runs?liveState=failed',
    'agents/@busy/runs?',
    'agents/@busy/runs?status=error',
    'self-edits?',
    'self-edits?status=pending',
    'agents/@busy/self-edits?',
    'audit?',
    'audit?agentId=@busy',
    'audit?type=AgentCreated,RunLogged',
    'audit?excludeType=RunLogged',
    'audit?actor=operator',
    'audit?from=2020-01-01T00:00:00Z',
  ])('shows two pages of %s read in order from an index, and little else', async (list) => {
    const queries = await profiled(LISTING, async () => {
      const { nextCursor } = await admin.read(`${list}&limit=2`);
      await admin.read(`${list}&limit=2&cursor=${nextCursor}`);
    });
    expect(queries).toHaveLength(2);
    for (const { planSummary, hasSortStage, docsExamined } of queries) {
      expect({ planSummary, hasSortStage }).toEqual({ planSummary: BY_INDEX });
      // Of 300 runs, MongoDB hands a first batch of 101 to the stage that drops those of private agents.
      expect(docsExamined).toBeLessThan(list === 'runs?' ? 110 : AGENTS / 3);
    }
  });

  it.each(['audit?correlationId=traced', 'spend?agentId=@busy'])(
    'shows %s narrowed by an index before it is sorted',
    async (list) => {
      const [query] = await profiled(LISTING, () => admin.read(list));
      expect(query.planSummary).toEqual(BY_INDEX);
      expect(query.docsExamined).toBeLessThan(5);
    },
  );

  it.each([
    ['org-chart', { 'command.filter.privateTo': { $exists: true } }],
    ['spend', LISTING],
  ])('shows %s, which needs the whole workspace, finding it by an index', async (list, filter) => {
    expect(await profiled(filter, () => admin.read(list))).toMatchObject([{ planSummary: BY_INDEX }]);
  });

  it.each([
    ['the search for silent runs', { 'command.find': /runs$/, 'command.sort': { $exists: true } }],
    [
      'the search for unclaimed runs',
      { 'command.find': /runs$/, 'command.limit': { $gt: 0 }, 'command.sort': { $exists: false } },
    ],
    ['the change of month', { 'command.filter.$or.stoppedIn': { $exists: true } }],
  ])('shows %s reading no document when nothing is due', async (_, filter) => {
    const [query] = await profiled(filter, (found) => eventually(async () => expect(await found()).not.toEqual([])));
    expect(query).toMatchObject({ planSummary: BY_INDEX, docsExamined: 0 });
  });
});
