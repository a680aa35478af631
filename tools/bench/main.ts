// Prints its tables as Markdown on standard output, and its progress on standard error.
import 'reflect-metadata';
import { cpus, totalmem } from 'node:os';
import { Argument, Command } from 'commander';
import { growth } from './growth';
import { longStreams } from './long-streams';
import { sideBySide } from './side-by-side';
import { Stack } from './stack';

export interface Options {
  eventStoreUrl?: string;
  rounds: number;
  seconds: number;
  events: number;
  soakMinutes: number;
  profile: boolean;
}

const PARTS = { 'side-by-side': sideBySide, 'long-streams': longStreams, growth };

async function run(parts: (keyof typeof PARTS)[], options: Options): Promise<void> {
  const machine = `${cpus().length} × ${cpus()[0]?.model ?? ''}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(
    `${options.eventStoreUrl ? 'EventStoreDB' : 'Embedded log'}; ${machine}; Node ${process.version}\n`,
  );
  for (const part of parts) {
    await using stack = await Stack.start();
    await PARTS[part](stack, options);
  }
}

void new Command('npm run bench --')
  .addArgument(new Argument('[parts...]').choices(Object.keys(PARTS)).default(['side-by-side']))
  .option('--event-store-url <url>', 'an EventStoreDB that may be filled, in place of the embedded log')
  .option('--rounds <count>', 'measured after the warm-up', Number, 3)
  .option('--seconds <count>', 'of each turn', Number, 5)
  .option('--events <count>', 'of the large installation', Number, 1_000_000)
  .option('--soak-minutes <count>', 'at that size', Number, 10)
  .option('--profile', 'also say where the time goes; needs Linux', false)
  .action(run)
  .parseAsync();
