import { mergeSkill, slugsFor } from './skill-import.decisions';

const context = { source: { placeOf: (path) => ({ source: 'handbook', path }) }, preferred: undefined };
const fileWith = (fields) => ({
  path: 'deploy/SKILL.md',
  handle: 'deploy',
  document: { name: 'deploy', description: 'Deploys', body: 'Push.', frontmatter: {}, ...fields },
});

describe('mergeSkill', () => {
  const first = fileWith();
  const { terms: imported } = mergeSkill(undefined, first, undefined, context);

  it('makes an unshared skill that knows its file', () =>
    expect(imported).toMatchObject({ body: 'Push.', shared: false, origin: { source: 'handbook', path: first.path } }));

  it('keeps what was changed in Muster beside what the file changed', () =>
    expect(mergeSkill({ ...imported, shared: true }, fileWith({ body: 'Pull.' }), first, context)).toMatchObject({
      terms: { body: 'Pull.', shared: true },
      conflicts: [],
    }));

  it('takes any difference for a conflict if the skill was never imported', () =>
    expect(mergeSkill(imported, fileWith({ body: 'Pull.' }), undefined, context)).toMatchObject({
      terms: { body: 'Push.' },
      conflicts: [{ field: 'body' }],
    }));
});

it('gives no file a numbered slug that another file asks for', () => {
  const files = ['deploy', 'deploy-2'].map((handle) => ({ handle }));
  const slugs = slugsFor(files, ['deploy']);
  expect(files.map((file) => slugs.get(file))).toEqual(['deploy-3', 'deploy-2']);
});
