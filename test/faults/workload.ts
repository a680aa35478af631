import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ok } from '../support/api';
import { eventsIn, expectUnbrokenChains, readModelsIn, untilQuiet } from '../support/inspect';
import { MusterProcess } from '../support/process';
import { newMongoUrl, times } from '../support/services';

const WORKERS = 6;
const COST_CENTS = 0.25;
const CAP_CENTS = 5;

/** Mixed writes through several processes, retried as a careful client would, with a note of each acknowledgement. */
export class Workload {
  /** Each is a text that exactly one event must hold. */
  acknowledged = [];
  reports = 0;
  retries = 0;
  /** After each write. */
  pauseMs = 0;

  constructor(
    private admin,
    private urls,
  ) {}

  async start() {
    this.shared = await this.admin.createAgent({ monthlyBudgetCents: CAP_CENTS });
    this.reviewer = await this.admin.member('editor');
    this.own = await Promise.all(times(WORKERS, () => this.admin.createAgent({ selfEdit: { enabled: true } })));
    this.working = Promise.all(this.own.map((agent, index) => this.work(agent, index)));
    this.working.catch(() => (this.stopping = true));
    return this;
  }

  async stop() {
    this.stopping = true;
    await this.working;
  }

  /** Waits for more writes to be acknowledged, which shows that they have resumed. */
  async progress(count = 20) {
    const wanted = this.acknowledged.length + count;
    while (this.acknowledged.length < wanted && !this.stopping) await sleep(20);
  }

  private async work(agent, worker) {
    const path = `agents/${agent.id}`;
    const writes = [
      (mark) => this.send('POST', 'agents', { name: mark, title: 'New' }),
      (mark) => this.send('PATCH', path, { title: mark }),
      (mark) => this.send('PATCH', path, { name: mark }),
      ...times(3, () => async (mark) => {
        await this.send('PUT', `/v1/agents/${this.shared.id}/runs/${mark}`, {
          status: 'completed',
          costCents: COST_CENTS,
        });
        this.reports++;
      }),
      async (mark, step) => {
        // Half of these would close a loop, and are rightly refused.
        await this.send('PATCH', path, { reportsTo: this.own[(worker + step) % WORKERS].id }, 'reporting_cycle');
        const { id } = await this.send('POST', `/v1/agents/${agent.id}/self-edits`, {
          reason: 'Why not',
          persona: mark,
        });
        await this.send('POST', `${path}/self-edits/${id}/approve`, {}, 'already_decided', this.reviewer);
      },
    ];
    for (let step = worker; !this.stopping; step++) {
      const mark = `mark-${randomUUID()}`;
      await writes[step % writes.length](mark, Math.floor(step / writes.length));
      this.acknowledged.push(mark);
      if (this.pauseMs > 0) await sleep(this.pauseMs);
    }
  }

  private async send(method, path, body, tolerated, api = this.admin) {
    const headers = { 'idempotency-key': randomUUID() };
    for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
      this.urls.push(this.urls.shift());
      const answer = await api.at(this.urls[0]).send(method, path, body, headers).catch(unlessBroken);
      if (answer && answer.status !== 503) return answer.body.code === tolerated && tolerated ? undefined : ok(answer);
      this.retries++;
    }
    throw new Error(`${method} ${path} was never answered.`);
  }

  /** Checks the log against what was acknowledged, and the read models against a fresh rebuild. */
  async verify(store, mongoUrl) {
    await untilQuiet(this.urls[0]);
    const events = await eventsIn(store);
    expectUnbrokenChains(events);

    const facts = events.filter(({ type }) => ['AgentCreated', 'ProfileEdited', 'RunLogged'].includes(type));
    const marks = facts.flatMap(({ data }) => [...new Set(JSON.stringify(data).match(/mark-[\w-]+/g))]);
    expect(marks.sort()).toEqual(this.acknowledged.toSorted());
    for (const { id } of this.own) {
      const versions = facts.filter(({ metadata }) => metadata.agentId === id).map(({ data }) => data.version);
      expect(versions).toEqual(times(versions.length, (index) => index + 1));
    }
    const count = (wanted) => events.filter(({ type }) => type === wanted).length;
    expect([count('SelfEditApproved'), count('BudgetHardStopped')]).toEqual([count('SelfEditProposed'), 1]);

    const admin = this.admin.at(this.urls[0]);
    expect(await admin.read(`agents/${this.shared.id}/budget`)).toMatchObject({
      spentCents: this.reports * COST_CENTS,
    });
    const managers = new Map((await admin.list('agents')).map(({ id, reportsTo }) => [id, reportsTo]));
    const reachesTop = (id, steps = 0) => id === null || (steps <= WORKERS && reachesTop(managers.get(id), steps + 1));
    expect([...managers.keys()].filter((id) => !reachesTop(id))).toEqual([]);

    const freshUrl = newMongoUrl();
    const fresh = await MusterProcess.start({ ...store.settings, MONGODB_URL: freshUrl });
    await Promise.all([untilQuiet(fresh.url), untilQuiet(this.urls[0])]);
    // With no shutdown, which would add a seal to the log.
    await fresh.kill('SIGKILL');
    const rebuilt = await readModelsIn(freshUrl);
    expect(Object.values(rebuilt).flat().length).toBeGreaterThan(this.acknowledged.length);
    expect(await readModelsIn(mongoUrl)).toEqual(rebuilt);
    return { acknowledged: this.acknowledged.length, retries: this.retries, events: events.length };
  }
}

function unlessBroken(error) {
  if (error.name !== 'TypeError' || !error.cause) throw error;
}
