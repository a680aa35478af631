import type { Installation } from './installation';
import type { Call } from './load';
import { around, edits, reports } from './work';

/** Mixed work at full speed. Gives the most memory that the process held in each minute. */
export async function soak(installation: Installation, minutes: number): Promise<number[]> {
  const { agents, server } = installation;
  const prompt = around(agents, (id): Call => ({ method: 'GET', path: `/v1/agents/${id}/prompt` }));
  const page = (): Call => ({ method: 'GET', path: '/v1/admin/presence' });
  const [report, edit] = [reports(agents), edits(agents)];
  let count = 0;
  const next = (): Call =>
    (++count % 50 === 0 ? page : count % 50 === 1 ? edit : count % 2 ? report : prompt)();

  const peaks: number[] = [];
  while (peaks.length < minutes) {
    const samples: number[] = [];
    const sampling = setInterval(() => samples.push(server.residentMb), 1_000);
    const { perSecond } = await installation
      .write(next, { seconds: 60 })
      .finally(() => clearInterval(sampling));
    peaks.push(Math.max(...samples));
    console.error(
      `soak: minute ${peaks.length}, ${perSecond.toFixed(0)}/s, ${peaks.at(-1)?.toFixed(0) ?? ''} MB`,
    );
  }
  return peaks;
}
