import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { badField, ok, refusal } from '../support/api';
import { SEEDED } from '../support/given';
import { useMuster } from '../support/muster';

const muster = useMuster();
let admin, agent;

beforeEach(async () => {
  admin = await muster.workspace();
  agent = await admin.createAgent({
    name: 'scout',
    identity: { tone: 'dry' },
    persona: 'Curious.',
    sections: [{ name: 'Rules', content: 'Be brief.' }],
    onboarding: 'Say hello.',
    skills: ['git'],
  });
});

const path = (query = '', of = agent) => `/v1/agents/${of.id}/prompt?${query}`;
const prompt = (query, of) => admin.read(path(query, of));
const edit = (fields, of = agent) => ok(admin.patch(`agents/${of.id}`, fields));
const skillFile = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nThe body.`;

describe('the prompt', () => {
  it('has the stable layers in its prefix, and what changes after them', async () => {
    await ok(admin.post('skills', { content: skillFile('git', 'Use when: committing') }));
    const { prefix, suffix, text, prefixHash } = await prompt('context=Ticket%207');
    expect(prefix).toMatch(
      /^You are an AI agent.*name: scout.*tone: dry.*Curious\..*## Rules\n\nBe brief\..*## Skills\n\n- git: Use when: committing$/s,
    );
    expect(suffix).toMatch(/Say hello\..*\d{4}-\d\d-\d\d.*Ticket 7$/s);
    expect(text).toBe(`${prefix}\n\n${suffix}`);
    expect(prefixHash).toBe(createHash('sha256').update(prefix).digest('hex'));
  });

  it('takes systemPrompt in place of the default', async () => {
    await edit({ systemPrompt: 'Obey.' });
    expect((await prompt()).prefix).toMatch(/^Obey\.\n\n## Identity/);
  });

  it('has onboarding until the first completed run', async () => {
    await admin.report(agent, 'failed', { status: 'error' });
    expect((await prompt()).suffix).toContain('Say hello.');
    await admin.report(agent, 'done', { status: 'completed' });
    expect((await prompt()).suffix).not.toContain('Say hello.');
  });

  it('reports a cut, which spares the skills', async () => {
    await edit({ runtime_policy: { version: 1, context: { bootstrap_max_chars: 20 } } });
    expect(await prompt()).toMatchObject({
      truncated: true,
      truncation: { keptChars: 20 },
      prefix: expect.stringMatching(/- git$/),
    });
  });

  it('keeps the bytes of its prefix until a stable part changes', async () => {
    const words = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 12 }).map((text) => `x${text}`);
    const slugs = ['a', 'b', 'c', 'git'];
    const world = fc.record({
      text: words,
      skills: fc.shuffledSubarray([...slugs, 'GIT'], { minLength: 5 }),
      costCents: fc.integer({ min: 0, max: 500 }),
      days: fc.integer({ min: 1, max: 90 }),
    });
    await fc.assert(
      fc.asyncProperty(world, async ({ text, skills, costCents, days }) => {
        const subject = await admin.createAgent({
          skills: slugs,
          identity: { a: '1', b: '2' },
          monthlyBudgetCents: 100,
        });
        let last = await prompt('', subject);
        muster.clock.advance(days * 86_400_000);
        await admin.report(subject, 'r', { status: 'completed', costCents });
        await ok(admin.put(`agents/${subject.id}`, { skills, onboarding: text, identity: { b: '2', a: '1' } }));
        const later = await prompt('', subject);
        expect([later.prefix, later.prefixHash]).toEqual([last.prefix, last.prefixHash]);
        expect(later.suffix).not.toBe(last.suffix);

        for (const change of [
          () => edit({ persona: text }, subject),
          () => edit({ identity: { a: text } }, subject),
          () => edit({ sections: [{ name: 'S', content: text }] }, subject),
          () => ok(admin.put('skills/a', { description: `${subject.id} ${text}` })),
        ]) {
          await change();
          const next = await prompt('', subject);
          expect(next.prefix).not.toBe(last.prefix);
          expect(next.prefixHash).not.toBe(last.prefixHash);
          last = next;
        }
      }),
      { ...SEEDED, numRuns: 15 },
    );
  });

  it('answers 304 until any part of the answer changes', async () => {
    const cached = { 'if-none-match': (await admin.get(path())).headers.get('etag') };
    expect(await admin.get(path(), cached)).toMatchObject({ status: 304, body: '' });
    muster.clock.advance(86_400_000);
    expect((await admin.get(path(), cached)).status).toBe(200);
  });
});

describe('a label', () => {
  beforeEach(async () => {
    await ok(admin.put('agents/@scout/labels/production', { version: 1 }));
    await edit({ persona: 'Bold.' });
  });

  it('serves its version, and makes none', async () => {
    expect(await prompt('label=production')).toEqual(await prompt('version=1'));
    expect(await prompt()).toMatchObject({ version: 2, prefix: expect.stringContaining('Bold.') });
    expect(await admin.list('agents/@scout/labels')).toEqual([
      {
        label: 'production',
        version: 1,
        previousVersion: null,
        isProtected: false,
        canary: null,
        pins: { runtimeProfileVersion: null, skills: [] },
      },
    ]);
  });

  it('stops being served to a client that has it cached, once it is removed', async () => {
    const cached = { 'if-none-match': (await admin.get(path('label=production'))).headers.get('etag') };
    await ok(admin.delete('agents/@scout/labels/production'));
    expect(await admin.get(path('label=production'), cached)).toMatchObject(refusal(404, 'label_not_found'));
  });

  it('is refused where it names nothing', async () => {
    expect(await admin.put('agents/@scout/labels/next', { version: 3 })).toMatchObject(badField('version'));
    expect(await admin.get(path('label=constructor'))).toMatchObject(refusal(404, 'label_not_found'));
    expect(await admin.get(path('version=3'))).toMatchObject(refusal(404, 'version_not_found'));
    expect(await admin.get(path('version=1&label=production'))).toMatchObject(badField('label'));
  });
});

describe('the skill library', () => {
  it('gives a shared skill to every agent, and its events say whom a change affects', async () => {
    await ok(admin.post('skills', { content: skillFile('Style Guide', 'House style'), shared: true }));
    expect((await prompt()).prefix).toContain('- Style Guide (style-guide): House style');
    await ok(admin.patch('skills/style-guide', { shared: false }));
    expect((await prompt()).prefix).not.toContain('House style');
    expect(await admin.list('audit?type=SkillSaved')).toMatchObject([
      { data: { id: 'style-guide', fields: { shared: false }, replaced: { shared: true } } },
      { data: { id: 'style-guide', fields: { shared: true }, replaced: null } },
    ]);
  });

  it("lets an agent's own skill win, as part of its versions", async () => {
    await ok(admin.put('skills/git', { description: 'Theirs', shared: true }));
    await ok(admin.put('agents/@scout/skills/GIT', { content: skillFile('git', 'Mine') }));
    const clone = await ok(admin.post('agents/@scout/clone', { name: 'copy' }));
    expect((await prompt()).prefix).toMatch(/- git: Mine$/);
    expect((await prompt('', clone)).prefix).toMatch(/- git: Mine$/);
    expect((await prompt('version=1')).prefix).toMatch(/- git: Theirs$/);
    await ok(admin.delete('agents/@scout/skills/git'));
    expect((await admin.read('agents/@scout')).ownSkills).toEqual([]);
  });

  it.each(['\\0', '\\ud800'])('refuses the YAML escape %s, which is not text', async (escape) => {
    const content = `---\nname: git\ndescription: "a${escape}b"\n---\n`;
    for (const path of ['skills/git', 'agents/@scout/skills/git'])
      expect(await admin.put(path, { content })).toMatchObject(badField('description'));
  });

  it('names what a bad skill lacks, and stores nothing', async () => {
    expect(await admin.post('skills', { content: 'Plain text' })).toMatchObject(badField('content'));
    expect(await admin.post('skills', { name: 'x' })).toMatchObject(badField('description'));
    expect(await admin.post('skills', { name: 'C++', description: 'x' })).toMatchObject(badField('slug'));
    expect(await admin.list('skills')).toEqual([]);
  });
});

describe("a run's prompt", () => {
  const given = (runId) => admin.read(`agents/@scout/runs/${runId}/prompt`);

  it('stays the very prefix that it had, whether dispatched, or reported with a hash or a version', async () => {
    const { prefix, prefixHash } = await prompt();
    await ok(admin.post('/v1/agents/@scout/runs', { runId: 'dispatched' }));
    await admin.report(agent, 'versioned', { version: 1 });
    await ok(admin.put('skills/git', { description: 'New' }));
    await edit({ persona: 'Bold.' });
    await admin.report(agent, 'dispatched', { version: 1 });
    await admin.report(agent, 'versioned', { version: 1, status: 'completed' });
    await muster.restart();
    await admin.report(agent, 'hashed', { prefixHash });

    for (const runId of ['dispatched', 'versioned', 'hashed'])
      expect(await given(runId)).toMatchObject({ status: 'known', prefix, prefixHash });
    const kept = (await muster.events()).filter(
      ({ type, stream }) => type === 'PrefixKept' && stream.endsWith(`${agent.id}:${prefixHash}`),
    );
    expect(kept).toHaveLength(1);
  });

  it('is never that of a version which does not exist', async () => {
    await admin.report(agent, 'r', { version: 2, costCents: 5 });
    await ok(admin.patch('agents/@scout', { persona: 'The second version.' }));
    expect(await given('r')).toMatchObject({ status: 'unknown', prefix: null });
  });

  it.each([{}, { prefixHash: 'f'.repeat(64) }, { prefixHash: 'a:b' }])(
    'is unknown after a report of %j',
    async (report) => {
      await admin.report(agent, 'r', report);
      expect(await given('r')).toMatchObject({ status: 'unknown', prefix: null });
    },
  );
});
