import { completeDefinition } from '@muster/agents';
import { isAncestorOf, mergeAgent } from './agent-import.decisions';

const agent = (fields) => completeDefinition({ name: 'ann', title: 'Ann', ...fields });

describe('mergeAgent', () => {
  it('keeps an edit made in Muster beside one made in the file', () => {
    const sides = { base: agent(), current: agent({ persona: 'Calm.' }), incoming: agent({ title: 'Lead' }) };
    expect(mergeAgent(sides)).toEqual({ definition: agent({ persona: 'Calm.', title: 'Lead' }), conflicts: [] });
  });

  it.each([
    ['current', 'Here'],
    ['incoming', 'There'],
  ])('names a conflict, and takes the %s side where that is preferred', (side, title) => {
    const sides = { base: agent(), current: agent({ title: 'Here' }), incoming: agent({ title: 'There' }) };
    expect(mergeAgent(sides, side)).toMatchObject({ definition: { title }, conflicts: [{ field: 'title' }] });
  });

  it('follows a file that has moved', () => {
    const [base, current, incoming] = ['a.md', 'b.md', 'c.md'].map((agentMdPath) => agent({ agentMdPath }));
    expect(mergeAgent({ base, current, incoming })).toEqual({ definition: incoming, conflicts: [] });
  });
});

describe('isAncestorOf', () => {
  const later = agent({ persona: 'Calm.' });

  it.each([
    [{ persona: 'Calm.', title: 'Lead' }, true],
    [{ title: 'Lead' }, false],
    [{ persona: 'Loud.' }, false],
  ])('says whether the file %j has all that a later version changed', (file, expected) =>
    expect(isAncestorOf(agent(file), later, agent())).toBe(expected),
  );
});
