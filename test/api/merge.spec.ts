import { badField, ok, refusal } from '../support/api';
import { useMuster } from '../support/muster';

const muster = useMuster();
let admin;
beforeEach(async () => {
  admin = await muster.workspace();
  await admin.createAgent({ name: 'ann', title: 'Ann', persona: 'One.\n\nTwo.\n\nThree.' });
  await ok(admin.patch('agents/@ann', { title: 'Theirs', persona: 'First.\n\nTwo.\n\nThree.' }));
});

const merge = (draft) => admin.post('agents/@ann/merge', { baseVersion: 1, ...draft });

it('merges a draft line by line, names each conflict, and stores nothing', async () => {
  const draft = { title: 'Mine', persona: 'One.\n\nTwo.\n\nLast.' };
  const merged = await ok(merge(draft));
  expect([merged.agent.version, merged.changes, merged.conflicts]).toEqual([
    2,
    { title: 'Mine', persona: 'First.\n\nTwo.\n\nLast.' },
    [{ field: 'title', base: 'Ann', current: 'Theirs', incoming: 'Mine' }],
  ]);
  expect((await ok(merge({ ...draft, keepCurrent: ['title'] }))).changes).toEqual({
    persona: 'First.\n\nTwo.\n\nLast.',
  });
  expect(await admin.read('agents/@ann')).toEqual(merged.agent);
});

it('refuses a draft that could not be stored, or whose base never was', async () => {
  const twins = ['1', '2'].map((content) => ({ name: 'Same', content }));
  expect((await merge({ sections: twins })).status).toBe(400);
  expect(await merge({ monthlyBudgetCents: 'a lot' })).toMatchObject(badField('monthlyBudgetCents'));
  expect(await merge({ baseVersion: 9 })).toMatchObject(refusal(404, 'version_not_found'));
});
