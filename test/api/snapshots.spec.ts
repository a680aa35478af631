import { ok, refusal } from '../support/api';
import { useMuster } from '../support/muster';
import { times } from '../support/services';

const muster = useMuster();

describe.each(['constructor', 'toJSON', '7'])('after a restart from a snapshot, %s', (word) => {
  it('is still a name that is taken, and the id of a manager', async () => {
    const admin = await muster.workspace();
    await ok(admin.put(`agents/${word}`, { name: word, title: 'Lead' }));
    await Promise.all(times(20, () => admin.createAgent()));
    await muster.restartFromSnapshot(`org-${admin.workspaceId}`);

    expect(await admin.post('agents', { name: word, title: 'Twin' })).toMatchObject(
      refusal(409, 'name_taken'),
    );
    expect(await admin.createAgent({ reportsTo: word })).toMatchObject({ reportsTo: word });
  });

  it('is still an open run, whose cost counts once', async () => {
    const admin = await muster.workspace();
    const agent = await admin.createAgent();
    await admin.report(agent, word, { costCents: 5 });
    await Promise.all(times(20, (index) => admin.report(agent, `run-${index}`, { status: 'completed' })));
    await muster.restartFromSnapshot(`activity-${admin.workspaceId}:${agent.id}`);

    expect(await admin.report(agent, word, { costCents: 7 })).toMatchObject({ budget: { spentCents: 7 } });
  });
});
