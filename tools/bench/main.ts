// Prints its tables as Markdown on standard output, and its progress on standard error.
import { cpus, totalmem } from 'node:os';
import { Argument, Command, InvalidArgumentError } from 'commander';
import 'reflect-metadata';
import { audit } from './audit';
import { ceilings } from './ceilings';
import { webConsole } from './console';
import { growth } from './growth';
import { holds } from './holds';
import { longStreams } from './long-streams';
import { manyAgents } from './many-agents';
import { roles } from './roles';
import { sideBySide } from './side-by-side';
import { soak } from './soak';
import { Stack } from './stack';

export interface Options {
  eventStoreUrl?: string;
  rounds: number;
  seconds: number;
  events: number;
  minutes: number;
  profile: boolean;
}

const PARTS = {
  'side-by-side': sideBySide,
  growth,
  soak,
  roles,
  'many-agents': manyAgents,
  ceilings,
  holds,
  audit,
  console: webConsole,
  'long-streams': longStreams,
};

function integer(min: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, ${min} or more.`);
  };
}

async function run(parts: (keyof typeof PARTS)[], options: Options): Promise<void> {
  const machine = `${cpus().length} × ${cpus()[0]?.model ?? ''}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${options.eventStoreUrl ? 'EventStoreDB' : 'Embedded log'}; ${machine}; Node ${process.version}\n`);
  // mongod is in a process group of its own, so a signal would leave it running.
  const interruption = new Promise<never>((_, reject) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => reject(new Error(`Stopped by ${signal}.`)));
  });
  interruption.catch(() => undefined);
  for (const part of parts) {
    await using stack = await Stack.start();
    await Promise.race([PARTS[part](stack, options), interruption]);
  }
}

void new Command('npm run bench --')
  .addArgument(new Argument('[parts...]').choices(Object.keys(PARTS)).default(['side-by-side']))
  .option('--event-store-url <url>', 'an EventStoreDB that may be filled, in place of the embedded log')
  .option('--rounds <count>', 'measured after the warm-up', integer(1), 3)
  .option('--seconds <count>', 'of each turn', integer(1), 5)
  .option('--events <count>', 'of the large installation', integer(10_000), 1_000_000)
  .option('--minutes <count>', 'of the soak', integer(2), 10)
  .option('--profile', 'also say where the time goes; needs Linux', false)
  .action(run)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(error);
    process.exit(1);
  });
