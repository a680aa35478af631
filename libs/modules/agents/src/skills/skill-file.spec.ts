import { parseSkillFile } from './skill-file';

const CLEAN = '---\nname: review\ndescription: "Use when: a PR # 1 is open"\n---\n\n# Review\n\n---\nRead it.\n';

it.each([
  ['a clean file', CLEAN],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a BOM', `\uFEFF${CLEAN}`],
  ['an unquoted colon', CLEAN.replaceAll('"', '')],
  ['a folded description', CLEAN.replace(/"(.*)"/, '>\n  $1')],
])('reads %s', (_, content) =>
  expect(parseSkillFile(content)).toEqual({
    name: 'review',
    description: 'Use when: a PR # 1 is open',
    body: '# Review\n\n---\nRead it.\n',
    frontmatter: {},
  }),
);

it('keeps the lines of a description that runs over several, unindented', () =>
  expect(parseSkillFile(CLEAN.replaceAll('"', '').replace(' a PR', '\na PR'))).toMatchObject({
    description: 'Use when:\na PR # 1 is open',
  }));

it('keeps a name that looks like a number, and reads `shared`', () =>
  expect(parseSkillFile('---\nname: 1.10\nshared: true\n---')).toEqual({
    name: '1.10',
    shared: true,
    body: '',
    frontmatter: {},
  }));

it.each(['---\nname: open\n', '---\nname: [a\n---\n'])('refuses %j', (content) =>
  expect(() => parseSkillFile(content)).toThrow(expect.objectContaining({ code: 'invalid_skill_file' })),
);
