import { InvalidArgumentError, Option, type Command, type CommandOptions } from 'commander';

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** Accepts `3` or `v3`. */
export function version(text: string): number {
  return integer(1)(text.replace(/^v/, ''));
}

/** Accepts comma-separated values, and a repeated option. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((item) => item.trim() || [])];
}

export function subcommand(parent: Command, usage: string, description: string, options?: CommandOptions): Command {
  return parent.command(usage, options).description(description);
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals().json === true;
}

export const AGENT_HELP = "the agent's name or id";

export const messageOption = (): Option => new Option('-m, --message <text>', 'say why, for the history');

export const outputOption = (): Option => new Option('-o, --output <file>', 'write to this file');

export const dryRunOption = (): Option => new Option('--dry-run', 'say what would happen, and change nothing');

export const limitOption = (): Option =>
  new Option('-n, --limit <count>', 'how many to show').argParser(integer(1)).default(50);

export const asOfOption = (): Option =>
  new Option('--as-of <time>', 'as things stood at this date, or time with its offset');

export const ifMatchOption = (): Option =>
  new Option('--if-match <version>', 'only if the agent is still at this version').argParser(version);

export function examples(...commands: string[]): string {
  return ['', 'Examples:', ...commands.map((command) => `  muster ${command}`)].join('\n');
}

export function allowCapRaiseOption(): Option {
  return new Option('--allow-cap-raise', 'go ahead even if a spending cap rises or ends');
}

export function allowSecretsOption(): Option {
  return new Option('--allow-secrets', 'go ahead even if a text looks like a live credential');
}
