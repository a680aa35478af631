import { MusterUnreachable } from '@muster/client';
import { ok } from '../support/api';
import { loseReply, useProxiedClient } from './proxy';

const rig = useProxiedClient();
const statuses = () => rig.proxy.requests.map(({ status }) => status);
const label = (version) => ok(rig.admin.put(`agents/${id}/labels/production`, { version }));
const edit = () => ok(rig.admin.patch(`agents/${id}`, { persona: 'Second.' }));

let id;
beforeEach(async () => ({ id } = await rig.admin.createAgent({ persona: 'First.' })));

it('asks each time, and is sent the prompt only when it has changed', async () => {
  const first = await rig.client.prompt({ id });
  expect(await rig.client.prompt({ id })).toEqual(first);
  await edit();
  expect((await rig.client.prompt({ id })).text).toContain('Second.');
  expect((await rig.client.prompt({ id })).text).toContain('Second.');
  expect(statuses()).toEqual([200, 304, 200, 304]);
});

it('keeps versions, labels and contexts apart', async () => {
  await edit();
  await label(1);
  const choices = [{ id }, { id, version: 1 }, { id, label: 'production' }, { id, context: 'Today.' }];
  const read = (method) => Promise.all(choices.map((choice) => rig.client[method](choice)));
  const uncached = await read('getPrompt');
  expect([await read('prompt'), await read('prompt')]).toEqual([uncached, uncached]);
  expect(statuses().slice(-4)).toEqual([304, 304, 304, 304]);
});

it('stops serving a label that is removed while it is cached, and follows it when it is back', async () => {
  const production = () => rig.client.prompt({ id, label: 'production' });
  await label(1);
  await production();
  await ok(rig.admin.delete(`agents/${id}/labels/production`));
  await expect(production()).rejects.toMatchObject({ status: 404 });
  await expect(production()).rejects.toMatchObject({ status: 404 });
  await edit();
  await label(2);
  expect(await production()).toMatchObject({ version: 2 });
});

it('serves nothing that it could not revalidate', async () => {
  const client = rig.connect({ retries: 0 });
  await client.prompt({ id });
  rig.proxy.faults = [loseReply];
  await expect(client.prompt({ id })).rejects.toThrow(MusterUnreachable);
});

it('is not spoiled by a caller that changes what it was given', async () => {
  for (let round = 0; round < 3; round++) {
    const prompt = await rig.client.prompt({ id });
    expect(prompt.text).toContain('First.');
    prompt.text = '';
  }
});
