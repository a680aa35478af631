import { sleep } from '@muster/async';
import { chromium, type Locator, type Page } from 'playwright-core';
import which from 'which';
import { Installation } from './installation';
import type { Call } from './load';
import type { Options } from './main';
import { reports, roundRobin } from './requests';
import type { Stack } from './stack';
import { median, printTable } from './stats';

const AGENTS = 10_000;
const TEAM_SIZE = 10;
const REPORTS_PER_SECOND = 200;

/** Times what an operator does in the console, in a large workspace whose agents keep reporting. */
export async function webConsole(stack: Stack, { eventStoreUrl, rounds }: Options): Promise<void> {
  const muster = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  await muster.write(roundRobin(AGENTS, giveManager), { calls: AGENTS });
  await muster.write(reports(AGENTS), { calls: 2 * AGENTS });

  const stop = new AbortController();
  const reporting = keepReporting(muster.server.url, stack.token, stop.signal);
  const times = new Map<string, number[]>();
  try {
    await using browser = await chromium.launch({
      executablePath: process.env.CHROMIUM_PATH ?? which.sync('chromium'),
    });
    const page = await browser.newPage({
      baseURL: muster.server.url,
      extraHTTPHeaders: { authorization: `Bearer ${stack.token}` },
    });
    for (let round = 0; round < 2 * rounds - 1; round++) {
      for (const [name, act, shown] of stepsOf(page, muster, 4321 + round)) {
        const began = performance.now();
        await act();
        await shown.first().waitFor();
        times.set(name, [...(times.get(name) ?? []), performance.now() - began]);
      }
    }
  } finally {
    stop.abort();
  }
  console.log(`${AGENTS} agents, and ${Math.round(await reporting)} reports a second.\n`);
  printTable(
    ['Until it shows', 'Median, ms', 'Slowest, ms'],
    [...times].map(([name, all]) => [name, median(all), Math.max(...all)]),
  );
  await muster.server.stop();
}

function giveManager(id: string): Call {
  const index = Number(id.replace('agent-', ''));
  const reportsTo = index === 0 ? null : `agent-${Math.floor((index - 1) / TEAM_SIZE)}`;
  return { method: 'PATCH', path: `/v1/admin/agents/${id}`, body: { reportsTo } };
}

function stepsOf(
  page: Page,
  { client }: Installation,
  index: number,
): [name: string, act: () => Promise<unknown>, shown: Locator][] {
  const [id, runId] = [`agent-${index}`, `found-${index}`];
  const link = (name: string | RegExp): Locator => page.getByRole('link', { name, exact: true });
  const search = (text: string) => () => page.getByRole('searchbox').fill(text);
  return [
    ['Presence: open', () => page.goto('/w/bench/presence'), link(/^agent-/)],
    ['Presence: search', search(id), page.locator('tbody tr:only-child', { hasText: id })],
    ["Presence: someone else's pause", () => client.pauseAgent({ id }), page.locator('tbody', { hasText: 'Paused' })],
    ['Runs: open', () => page.goto('/w/bench/runs'), link(/^agent-/)],
    [
      'Runs: search by id',
      () => client.reportRun({ id, runId, body: { status: 'completed' } }).then(search(runId)),
      page.locator('tbody tr:only-child', { hasText: runId }),
    ],
    ['Org chart: open', () => page.goto('/w/bench/org-chart'), link('agent-1')],
    [
      'Org chart: unfold a team',
      () => page.getByLabel('Reports of agent-1', { exact: true }).click(),
      link('agent-11'),
    ],
    ['Org chart: search', search(id), link(id)],
  ];
}

/** Returns the rate that it reached. */
async function keepReporting(url: string, token: string, stop: AbortSignal): Promise<number> {
  const [next, began] = [reports(AGENTS), performance.now()];
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const send = async ({ method, path, body }: Call): Promise<boolean> => {
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    await response.arrayBuffer();
    return response.ok;
  };
  let stored = 0;
  while (!stop.aborted) {
    const tenth = Promise.all(Array.from({ length: REPORTS_PER_SECOND / 10 }, () => send(next())));
    const [results] = await Promise.all([tenth, sleep(100)]);
    stored += results.filter(Boolean).length;
  }
  return (1000 * stored) / (performance.now() - began);
}
