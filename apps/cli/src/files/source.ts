import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { Failure } from '../failure';

/** Git's exit status for a remote that does not exist. */
const NO_SUCH_REMOTE = 2;

export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** A repository goes by its remote, so that every clone is the same source. Any other folder goes by its path. */
export async function sourceNameOf(root: string): Promise<string> {
  const remote = repositoryOf(root) === root ? await originOf(root) : undefined;
  return remote === undefined ? `folder:${root.split(sep).join('/')}`.normalize('NFC') : withoutTransport(remote);
}

/** `git@example.com:acme/agents.git` and `https://token@example.com/acme/agents` both give `example.com/acme/agents`. */
export function withoutTransport(remote: string): string {
  const asUrl = remote.includes('://') ? remote : `ssh://${remote.replace(/^([^/]{2,}?):\/?/, '$1/')}`;
  if (!URL.canParse(asUrl))
    throw new Failure('usage', 'The remote `origin` is not a URL. Name the source with --source.');
  const { hostname, pathname } = new URL(asUrl);
  return (hostname + pathname.replace(/(\.git)?\/*$/, '')).toLowerCase();
}

/** The files and folders that Git ignores. A clone would not have them, so an import must not depend on them. */
export async function ignoredIn(root: string): Promise<Set<string>> {
  if (repositoryOf(root) !== root) return new Set();
  const args = ['-C', root, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  // If Git fails here, `sourceNameOf` says why.
  const { stdout } = await promisify(execFile)('git', args, { maxBuffer: Infinity }).catch(() => ({ stdout: '' }));
  return new Set(stdout.split('\0').flatMap((path) => (path === '' ? [] : resolve(root, path))));
}

async function originOf(repository: string): Promise<string | undefined> {
  try {
    return (await promisify(execFile)('git', ['-C', repository, 'remote', 'get-url', 'origin'])).stdout.trim();
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    if (code === NO_SUCH_REMOTE) return undefined;
    const cause = stderr?.split('\n')[0] || 'git is not installed';
    throw new Failure(
      'failed',
      `Git cannot say where ${repository} comes from: ${cause}. Name the source with --source.`,
    );
  }
}
