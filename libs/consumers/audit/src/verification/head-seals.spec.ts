import { readFileSync } from 'node:fs';
import { eventHash } from '@muster/event-store';
import { verifyExport } from './export-format';

const { export: exported, seal } = JSON.parse(readFileSync('test/compatibility/releases/0.1.0/answers.json', 'utf8'));
const stream = 'agent-acme:scout';

function rechained(events) {
  for (const [index, event] of events.entries()) {
    event.metadata.previousHash = events[index - 1]?.metadata.hash ?? null;
    event.metadata.hash = eventHash(event);
  }
}

async function faultsAfter(tamper, options = { seal }) {
  const events = exported.trim().split('\n').map(JSON.parse);
  const own = events.filter((event) => event.stream === stream);
  const lines = tamper(events, own).map((event, index) => JSON.stringify({ ...event, sequence: index + 1 }));
  return (await verifyExport(lines, options)).faults;
}

describe('a seal of 0.1.0', () => {
  it('passes its own history', async () => expect(await faultsAfter((events) => events)).toEqual([]));

  it.each([
    ['cut', (events, own) => events.filter((event) => event !== own.at(-1))],
    ['dropped', (events) => events.filter((event) => event.stream !== stream)],
    [
      'rewritten',
      (events, own) => {
        own[0].data.definition.title = 'Forged';
        rechained(own);
        return events;
      },
    ],
  ])('names a stream that was %s, whether it is given or only on record', async (code, tamper) => {
    for (const options of [{ seal }, {}]) expect(await faultsAfter(tamper, options)).toMatchObject([{ code, stream }]);
  });

  it('finds streams that changed places, and one that was slipped in', async () => {
    const swap = (events, [first]) =>
      events.toSpliced(events.indexOf(first) - 1, 2, first, events[events.indexOf(first) - 1]);
    expect(await faultsAfter(swap)).toMatchObject([{ code: 'reordered' }]);
    const slipIn = (events, [first]) => {
      const forged = structuredClone({ ...first, stream: `${stream}x` });
      rechained([forged]);
      return [forged, ...events];
    };
    expect(await faultsAfter(slipIn)).toMatchObject([{ code: 'inserted', line: 1 }]);
  });
});
