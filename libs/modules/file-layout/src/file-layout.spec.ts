import { hasAgentFrontmatter, layoutOf } from './file-layout';

/** A `+` marks a file with an agent's frontmatter. */
function bundlesOf(listing: string) {
  const files = listing.split(' ').map((word) => ({ path: word.replace('+', ''), isDescribed: word.includes('+') }));
  return layoutOf(files).bundles.map(({ main, companions }) => [main, ...companions].map(({ path }) => path).join(' '));
}

it.each([
  ['ann/AGENTS.md ann/SOUL.md+ ann/notes.md ann/bob.md+', ['ann/AGENTS.md ann/SOUL.md ann/notes.md', 'ann/bob.md']],
  ['agents/ann/AGENTS.md agents/ann/memory/a.json agents/ann/.env', ['agents/ann/AGENTS.md agents/ann/memory/a.json']],
  ['ceo/AGENTS.md+ ceo/cto/AGENTS.md ceo/cto/SOUL.md', ['ceo/AGENTS.md', 'ceo/cto/AGENTS.md ceo/cto/SOUL.md']],
  ['web/AGENTS.md web/package.json web/src/main.ts', ['web/AGENTS.md']],
  ['AGENTS.md CLAUDE.md README.md docs/guide.md .claude/agents/a.md', ['.claude/agents/a.md']],
  [
    's/SKILL.md s/README.md s/x/AGENTS.md s/.env s/.env.example',
    ['s/SKILL.md s/README.md s/x/AGENTS.md s/.env.example'],
  ],
  ['s/SKILL.md s/inner/SKILL.md s/inner/a.py', ['s/SKILL.md', 's/inner/SKILL.md s/inner/a.py']],
  [
    'p/commands/a.md+ p/commands/git/b.md p/ACCESS.md p/setup.md p/examples/rule.md+ p/agents/QA.md',
    ['p/agents/QA.md'],
  ],
  [
    'commands/agents/a.md team/CEO.md+ team/COMPANY.md+ team/plain.md',
    ['commands/agents/a.md', 'team/CEO.md', 'team/plain.md'],
  ],
])('finds the agents and skills in %s', (listing, expected) => expect(bundlesOf(listing)).toEqual(expected));

it.each([
  ['\uFEFF---\r\nname: a\r\n---\r\n', true],
  ['\n---\ndescription:\u00a0a\n---', true],
  ['---\ntitle: A page\n---\nname: a', false],
  ['Text\n---\nname: a\n---', false],
])('tells whether %j describes an agent', (text, expected) => expect(hasAgentFrontmatter(text)).toBe(expected));
