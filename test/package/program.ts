// A user's program. The tests compile it, as an ES module and as CommonJS, against the installed package.
import { connect, fitHistory, MusterError, type Message, type Muster } from 'muster';

async function main(url: string, token: string | undefined, name: string): Promise<void> {
  const muster = connect({ url, token });
  const { id } = await muster.createAgent({ body: { name, title: 'Scout', monthlyBudgetCents: 100 } });
  await muster.patchAgent({ id, body: { persona: 'Curious.' } }, { ifMatch: 1 });
  const { version } = await muster.revertAgent({ id, n: 1 });

  const { id: runId, policy } = await muster.dispatchRun({ id });
  const messages: Message[] = [{ role: 'user', text: 'Hello.' }];
  const { fits } = await fitHistory({ messages }, policy, { summarize: () => '' });
  const { budget } = await muster.reportRun({ id, runId, body: { status: 'completed', costCents: 120 } });

  let capCents: number | undefined;
  for await (const event of muster.events({ agentId: id })) {
    if (event.type !== 'BudgetHardStopped') continue;
    capCents = event.data.capCents;
    break;
  }
  const refusal = await muster
    .getAgent({ id: '@nobody' })
    .catch((error: unknown) => error instanceof MusterError && error.status);
  console.log(JSON.stringify({ version, fits, hardStopped: budget.hardStopped, capCents, refusal }));
}

/** Never run. The compiler must take each line, except those that are marked. */
export async function typesHold(muster: Muster, id: string): Promise<void> {
  await muster.listSpend({ groupBy: ['agent', 'day'] });
  // @ts-expect-error: a list is an array
  await muster.listSpend({ groupBy: 'agent,day' });
  // @ts-expect-error: not a grouping
  await muster.listSpend({ groupBy: ['week'] });
  // @ts-expect-error: not an event type
  muster.events({ types: ['AgentBorn'] });
  // @ts-expect-error: an unknown parameter
  await muster.listAgents({ colour: 'red' });
  // @ts-expect-error: the route takes no input
  await muster.getMe({ id });

  await muster.approveSelfEdit({ id, pid: 'p' });
  await muster.approveSelfEdit({ id, pid: 'p', body: { comment: 'Good.' } });
  // @ts-expect-error: an unknown field in an optional body
  await muster.approveSelfEdit({ id, pid: 'p', body: { remark: 'Good.' } });
  // @ts-expect-error: a part of the path is missing
  await muster.approveSelfEdit({ id });
  // @ts-expect-error: this body is required
  await muster.createAgent({});
  // @ts-expect-error: the title is missing
  await muster.createAgent({ body: { name: 'scout' } });
  // @ts-expect-error: the route takes no body
  await muster.pauseAgent({ id, body: {} });
  // @ts-expect-error: a version is a number
  await muster.getVersion({ id, n: 'two' });

  await muster.patchAgent({ id, body: { skills: null, identity: { mood: null }, mail: { imapPort: null } } });
  // @ts-expect-error: a title cannot be removed
  await muster.patchAgent({ id, body: { title: null } });
  // @ts-expect-error: null removes only in a patch
  await muster.putAgent({ id, body: { skills: null } });
  // @ts-expect-error: a policy is typed to its depth
  await muster.patchAgent({ id, body: { runtime_policy: { version: 1, session: { scope: 'global' } } } });

  (await muster.all('listAgents')).map(({ name }) => name satisfies string);
  // @ts-expect-error: a list's items leave out the long texts
  (await muster.all('listAgents')).map(({ persona }) => persona);
  // @ts-expect-error: this list needs an agent
  await muster.all('listVersions');
  // @ts-expect-error: not a list
  await muster.all('getAgent', { id });
  // @ts-expect-error: it may be null
  (await muster.getAgent({ id })).persona.trim();
  for await (const event of muster.events()) {
    // @ts-expect-error: another type's field
    if (event.type === 'LabelRemoved') console.log(event.data.capCents);
  }
}

const [url = '', name = ''] = process.argv.slice(2);
void main(url, process.env.MUSTER_TOKEN, name);
