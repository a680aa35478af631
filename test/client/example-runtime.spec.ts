import { once } from 'node:events';
import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { environment, Process } from '../support/process';

const muster = useMuster();

let admin;
beforeEach(async () => (admin = await muster.workspace()));

/** As the agent, with its own token. The stand-in for the model costs 10 cents a call, and takes two a task. */
async function runtime(...tasks) {
  const { token } = await ok(admin.post('agents/@scout/tokens'));
  const example = new Process(process.execPath, ['examples/runtime/main.mjs', '@scout', ...tasks], {
    env: environment({ MUSTER_URL: muster.url, MUSTER_TOKEN: token }),
  });
  const [status] = await once(example.child, 'close');
  return { status, lines: example.output.trim().split('\n') };
}

const runs = async () => (await admin.list('agents/@scout/runs')).reverse();

it("runs a task under the agent's prompt, and reports it", async () => {
  await admin.createAgent({ name: 'scout', persona: 'Curious.' });
  const { text, prefixHash } = await admin.read('/v1/agents/@scout/prompt');
  expect(await runtime('Count these words')).toEqual({
    status: 0,
    lines: [`3 words, read under a prompt of ${text.length} characters`],
  });
  expect(await runs()).toMatchObject([{ status: 'completed', costCents: 20, version: 1, prefixHash }]);
});

it('stops in the middle of a run when the budget is spent, and spends nothing after that', async () => {
  await admin.createAgent({ name: 'scout', monthlyBudgetCents: 25 });
  const { status, lines } = await runtime('One', 'Two', 'Three');
  expect([status, lines.length, lines[1]]).toEqual([1, 2, 'The budget of 25 cents is spent.']);
  expect(await runtime('Four')).toEqual({ status: 1, lines: ['The agent is paused by budget.'] });
  expect(await runs()).toMatchObject([
    { status: 'completed', costCents: 20 },
    { status: 'error', costCents: 10, error: 'The budget of 25 cents is spent.' },
    { status: 'error', costCents: 0 },
  ]);
  expect(await admin.read('agents/@scout/budget')).toMatchObject({ spentCents: 30, hardStopped: true });
});

it("keeps to the policy's number of steps", async () => {
  await admin.createAgent({ name: 'scout', runtime_policy: { version: 1, max_iterations: 1 } });
  expect(await runtime('One')).toEqual({ status: 1, lines: ['There was no answer within 1 steps.'] });
});
