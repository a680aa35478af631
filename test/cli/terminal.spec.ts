/* eslint-disable no-control-regex -- They are what these tests look for. */
import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { shellOf } from '../support/shell';

const muster = useMuster();

/** Sets the window's title, clears the screen, goes back to the line's start, and turns the text around. */
const UNRULY = 'before\x1b]0;title\x07\x9b2J\r\u202eafter';

const OWN_CODES = /\x1b\[\d+m|\r\x1b\[K/g;

let admin, shell, proposal;

beforeAll(async () => {
  admin = await muster.workspace();
  shell = shellOf(admin);
  const editor = await admin.member('editor', { claims: { name: UNRULY } });
  const agent = await editor.createAgent({
    name: 'scout',
    title: `偵察 ${'very '.repeat(30)}long`,
    persona: 'Plain.',
    selfEdit: { enabled: true },
  });
  await ok(editor.patch('agents/@scout', { persona: UNRULY, metadata: { note: UNRULY } }));
  const itself = await admin.asAgent(agent);
  proposal = await ok(itself.post('/v1/agents/@scout/self-edits', { reason: UNRULY, onboarding: UNRULY }));
});

it.each([
  'agents show scout',
  'agents show scout --json',
  'agents diff scout',
  'agents history scout',
  'self-edits show PROPOSAL',
  'export scout',
  'export scout -o /dev/stdout',
  'events',
  'audit',
  'audit export --format csv',
  'audit export --format csv -o /dev/tty',
])('`%s` shows stored control characters, and sends none', async (words) => {
  const sent = await shell.onTerminal(words.replace('PROPOSAL', proposal.id));
  expect(sent).toContain('before\\u001b]0;title');
  expect(sent.replace(OWN_CODES, '')).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

it('gives a script the text as it is stored', async () => {
  expect((await shell.json('agents show scout')).persona).toBe(UNRULY);
});

it('colours a diff on a terminal, unless NO_COLOR is set, and never in a pipe', async () => {
  expect(await shell.onTerminal('agents diff scout')).toContain('\x1b[31m-Plain.\x1b[39m');
  expect(await shell.with({ NO_COLOR: '1' }).onTerminal('agents diff scout')).toContain('\n-Plain.\n');
  expect(await shell.text('agents diff scout')).toContain('\n-Plain.\n');
});

it("cuts a table to the terminal's width, in which a wide character counts twice", async () => {
  const [, row] = (await shell.onTerminal('agents list')).replace(OWN_CODES, '').split('\n');
  expect([row.length + '偵察'.length, row.at(-1)]).toEqual([80, '…']);
  expect(await shell.text('agents list')).toContain('very long\n');
});

it('leaves out the columns for which the terminal has no room, and wraps no row', async () => {
  const crowded = await muster.workspace();
  await crowded.createAgent({ name: 'a-rather-long-name-for-an-agent-to-have-here' });
  const lines = (await shellOf(crowded).onTerminal('presence')).replace(OWN_CODES, '').split('\n');
  expect(lines[0].split(/ {2,}/)).toEqual(['NAME', 'STATE', 'STATUS', 'RUNS', 'SPENT']);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(await shellOf(crowded).text('presence')).toContain('LAST ACTIVE');
});
