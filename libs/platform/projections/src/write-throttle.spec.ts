import { STALLED_MS, WINDOW_MS, WriteThrottle } from './write-throttle';

const LONG_MS = 60_000;
let now, written, checkpoint, throttle;

beforeEach(() => {
  [now, written, checkpoint] = [0, '5', '1'];
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  throttle = new WriteThrottle({ newestIn: (workspaceId) => (workspaceId === 'busy' ? written : '') });
  throttle.watch({ checkpointsBefore: async (position) => (checkpoint < position ? [checkpoint] : []) });
});
afterEach(() => jest.restoreAllMocks());

/** What a writer has to wait for once a window has passed, and the projector has been asked about it. */
async function waitAfterWindow(workspaceId, maxWaitMs = LONG_MS) {
  expect(throttle.admit(workspaceId, maxWaitMs)).toBeUndefined();
  [now, written] = [now + WINDOW_MS, '9'];
  throttle.admit(workspaceId, maxWaitMs);
  await new Promise(setImmediate);
  return { wait: throttle.admit(workspaceId, maxWaitMs) };
}

it('holds nobody back while the projector lacks only the latest window', async () => {
  checkpoint = '5';
  expect(await waitAfterWindow('busy')).toEqual({ wait: undefined });
});

it("holds a workspace's writers until the projector has the window before, and no other workspace's", async () => {
  const { wait } = await waitAfterWindow('busy');
  expect([wait, (await waitAfterWindow('quiet')).wait]).toEqual([expect.any(Promise), undefined]);
  checkpoint = '5';
  await wait;
  expect(throttle.admit('busy', LONG_MS)).toBeUndefined();
});

it('lets writers go on when the projector has stalled', async () => {
  const { wait } = await waitAfterWindow('busy');
  expect(wait).toEqual(expect.any(Promise));
  now += STALLED_MS;
  await wait;
  expect(await waitAfterWindow('busy')).toEqual({ wait: undefined });
});
