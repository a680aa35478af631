import fc from 'fast-check';
import { ok } from '../support/api';
import { SEEDED } from '../support/given';
import { importInto, markdown } from '../support/imports';
import { useMuster } from '../support/muster';

const muster = useMuster();
let admin;
beforeEach(async () => (admin = await muster.workspace()));

const source = 'repository';
const send = async (content, options, path = 'ann.md') =>
  (await importInto(admin, { [path]: content }, { source, ...options }))[0];
const edit = (changes) => ok(admin.patch('agents/@ann', changes));
const ann = () => admin.read('agents/@ann');
const exported = () => admin.read('agents/@ann/agents-md');

describe('an imported agent that was edited in Muster', () => {
  const FILE = markdown(
    'name: ann\ndescription: Old\ntools: Read\nskills: git',
    'One.\n\nTwo.\n\nThree.\n\n## Tone\n\nWarm.',
  );
  beforeEach(() => send(FILE));

  it('keeps the edits when its unchanged file is imported', async () => {
    const before = await edit({
      name: 'ann',
      title: 'Chief',
      description: 'New',
      skills: [],
      metadata: { tools: null },
    });
    expect(await send(FILE)).toMatchObject({
      outcome: 'unchanged',
      kept: ['title', 'description', 'skills', 'metadata.tools'],
    });
    expect(await ann()).toEqual(before);
  });

  it('keeps a new name, and its file still finds it', async () => {
    await edit({ name: 'anna' });
    expect(await send(FILE.replace('Old', 'New'))).toMatchObject({ outcome: 'updated', name: 'anna' });
  });

  it('gets the changes of both sides, down to lines, keys and skills', async () => {
    await edit({ persona: 'First.\n\nTwo.\n\nThree.', skills: ['git', 'sql'], metadata: { color: 'red' } });
    const changed = FILE.replace('Three.', 'Third.').replace('Read', 'Grep').replace('git', 'css');
    const { diff } = await send(changed);
    expect(diff.fields.map(({ field }) => field)).toEqual(['skills', 'persona', 'metadata.tools']);
    expect(await ann()).toMatchObject({
      persona: 'First.\n\nTwo.\n\nThird.',
      skills: ['css', 'sql'],
      metadata: { tools: 'Grep', color: 'red' },
    });
  });

  it.each([
    ['file', 'Theirs'],
    ['muster', 'Ours'],
  ])('shows both sides of a conflict and changes nothing, until %s is preferred', async (prefer, description) => {
    const before = await edit({ description: 'Ours' });
    const changed = FILE.replace('Old', 'Theirs').replace('Warm', 'Cool');
    const conflicts = [{ field: 'description', base: 'Old', file: 'Theirs', muster: 'Ours' }];
    expect(await send(changed)).toMatchObject({ outcome: 'conflict', conflicts });
    expect(await ann()).toEqual(before);

    expect(await send(changed, { prefer })).toMatchObject({ outcome: 'updated', conflicts });
    expect(await ann()).toMatchObject({ description, sections: [{ content: 'Cool.' }] });
    expect(await send(changed)).toMatchObject({ outcome: 'unchanged', conflicts: [] });
  });

  it('does not get back from an old export what was undone since', async () => {
    await edit({ skills: ['git', 'sql'], title: 'Chief' });
    const old = await exported();
    await edit({ skills: ['git'], title: 'Boss' });
    expect(await send(old.replace('Warm', 'Cool'))).toMatchObject({ outcome: 'updated' });
    expect(await ann()).toMatchObject({ skills: ['git'], title: 'Boss', sections: [{ content: 'Cool.' }] });
  });
});

it.each([
  ['imported', () => send(markdown('name: ann\nmonthlyBudgetCents: 500'))],
  ['created through the API', () => admin.createAgent({ name: 'ann', monthlyBudgetCents: 500 })],
])('keeps the caps that were set after the export of an agent that was %s', async (_, create) => {
  await create();
  const text = await exported();
  await edit({ monthlyBudgetCents: 100, dailyBudgetCents: 10 });
  expect(await send(`${text}\n## New\n\nText\n`)).toMatchObject({ outcome: 'updated' });
  expect(await ann()).toMatchObject({ monthlyBudgetCents: 100, dailyBudgetCents: 10, sections: [{ name: 'New' }] });
});

it("merges a skill's file with its edits", async () => {
  const skill = (description, body) => markdown(`description: ${description}`, body);
  await send(skill('Old', 'Old'), {}, 'a/SKILL.md');
  await ok(admin.patch('skills/a', { body: 'Ours', shared: true }));
  expect(await send(skill('New', 'Old'), { gone: ['a/SKILL.md'] }, 'b/a/SKILL.md')).toMatchObject({
    outcome: 'updated',
    movedFrom: 'a/SKILL.md',
  });
  expect(await send(skill('Newer', 'Theirs'), {}, 'b/a/SKILL.md')).toMatchObject({ outcome: 'conflict' });
  expect(await admin.list('skills')).toMatchObject([{ description: 'New', body: 'Ours', shared: true }]);
});

describe('edits, imports, moves and exports in any order', () => {
  const FIELDS = {
    title: { read: (agent) => agent.title, patch: (title) => ({ title }) },
    description: { read: (agent) => agent.description, patch: (description) => ({ description }) },
    color: { read: (agent) => agent.metadata.color, patch: (color) => ({ metadata: { color } }) },
    persona: { read: (agent) => agent.persona, patch: (persona) => ({ persona }) },
    tone: {
      read: (agent) => agent.sections[0].content,
      patch: (content) => ({ sections: [{ name: 'Tone', content }] }),
    },
  };
  const NAMES = Object.keys(FIELDS);
  const FIRST = markdown(
    'name: ann\ntitle: title-0\ndescription: "description-0"\ncolor: color-0 # why',
    'persona-0\n\n# Tone\ntone-0',
  );
  const valueIn = (text, field) => new RegExp(`${field}-\\d+`).exec(text)[0];
  const each = (read) => Object.fromEntries(NAMES.map((field) => [field, read(field)]));

  const step = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(fc.constantFrom('edit in Muster', 'edit the file'), fc.constantFrom(...NAMES)) },
    { weight: 2, arbitrary: fc.tuple(fc.constant('import'), fc.constantFrom(undefined, undefined, 'file', 'muster')) },
    { weight: 2, arbitrary: fc.tuple(fc.constantFrom('move', 'export')) },
  );

  it('never lose a change', async () => {
    const seen = new Set();
    const history = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), async (steps) => {
      admin = await muster.workspace();
      let [text, path, counter] = [FIRST, 'ann.md', 0];
      await send(text);
      const live = each((field) => valueIn(text, field));
      // What the file said at the last import, and the fields that a person has edited in it since.
      let imported = { ...live };
      const editedInFile = new Set();

      for (const [action, argument] of [...steps, ['import', 'file']]) {
        const fresh = `${argument}-${++counter}`;
        if (action === 'edit in Muster') await edit(FIELDS[argument].patch((live[argument] = fresh)));
        if (action === 'edit the file') {
          text = text.replace(valueIn(text, argument), fresh);
          editedInFile.add(argument);
        }
        if (action === 'move') path = `${counter}/ann.md`;
        if (action === 'export') {
          text = await exported();
          editedInFile.clear();
          expect(text).toBe(NAMES.reduce((file, field) => file.replace(`${field}-0`, live[field]), FIRST));
        }
        if (action !== 'import') continue;

        const [{ path: known }] = (await ok(admin.post('agents/import', { files: [], source }))).missing;
        const { outcome, conflicts } = await send(
          text,
          { prefer: argument, gone: known === path ? [] : [known] },
          path,
        );
        seen.add(outcome);
        const inFile = each((field) => valueIn(text, field));
        const contested = NAMES.filter((field) => conflicts.some(({ file }) => file === inFile[field]));
        for (const field of contested) expect(new Set([imported[field], inFile[field], live[field]]).size).toBe(3);
        for (const field of editedInFile) if (live[field] !== imported[field]) expect(contested).toContain(field);
        expect(outcome === 'conflict').toBe(contested.length > 0 && argument === undefined);
        if (outcome !== 'conflict') {
          for (const field of NAMES)
            if (contested.includes(field) ? argument === 'file' : editedInFile.has(field)) live[field] = inFile[field];
          imported = inFile;
          editedInFile.clear();
        }
        const agent = await ann();
        expect(each((field) => FIELDS[field].read(agent))).toEqual(live);
      }
      expect(await admin.list('agents')).toHaveLength(1);
    });
    await fc.assert(history, { ...SEEDED, numRuns: 40 });
    expect(seen).toEqual(new Set(['updated', 'unchanged', 'conflict']));
  });
});
