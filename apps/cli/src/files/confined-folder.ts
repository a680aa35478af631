import { lstat, mkdir, readFile, readlink, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { sha256 } from '@muster/json';
import { Failure, ignoreNotFound } from '../failure';
import { replaceAtomically } from '../output/files';
import type { Entry } from './sync-plan';

export function fingerprintOf(entry: Entry): string {
  return 'content' in entry ? entry.sha256 : `link to ${entry.linkTo}`;
}

/** Never reads, writes or removes through a symlink, so nothing outside the folder is touched. */
export class ConfinedFolder {
  constructor(private readonly root: string) {}

  /** Undefined if nothing exists at the path. */
  async fingerprint(path: string): Promise<string | undefined> {
    const location = await this.locate(path);
    const found = await lstat(location).catch(ignoreNotFound);
    if (!found) return undefined;
    if (found.isFile()) return sha256(await readFile(location));
    if (!found.isSymbolicLink()) throw new Failure('conflict', `${path} is neither a file nor a link.`);
    const target = relative(this.root, resolve(dirname(location), await readlink(location)));
    return fingerprintOf({ path, linkTo: target.split(sep).join('/') });
  }

  async read(path: string): Promise<string | undefined> {
    const location = await this.locate(path);
    const found = await lstat(location).catch(ignoreNotFound);
    return found?.isFile() ? readFile(location, 'utf8') : undefined;
  }

  /** Whether an existing file's run bit is not the one that its import had. Windows has no such bit. */
  async hasWrongMode(entry: Entry): Promise<boolean> {
    if (!('executable' in entry) || process.platform === 'win32') return false;
    return (((await lstat(await this.locate(entry.path))).mode & 0o100) !== 0) !== entry.executable;
  }

  async write(entry: Entry): Promise<void> {
    const location = await this.locate(entry.path);
    await mkdir(dirname(location), { recursive: true });
    if ('content' in entry) {
      const [content, mode] = [await entry.content(), entry.executable ? 0o777 : 0o666];
      return replaceAtomically(location, (temp) => writeFile(temp, content, { flag: 'wx', mode }));
    }
    const target = relative(dirname(location), await this.locate(entry.linkTo, true));
    // The link type matters only on Windows, where a junction needs no privilege.
    await replaceAtomically(location, (temp) => symlink(target, temp, 'junction'));
  }

  /** Also removes the folders that this leaves empty. */
  async remove(path: string): Promise<void> {
    const location = await this.locate(path);
    await unlink(location);
    try {
      for (let folder = dirname(location); folder !== this.root; folder = dirname(folder)) await rmdir(folder);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOTEMPTY') throw error;
    }
  }

  /** Checks that each ancestor is a real folder or does not exist yet. */
  private async locate(path: string, isFolder = false): Promise<string> {
    const steps = path.split('/');
    if (steps.some((step) => /^\.*$|[\\:\0]/.test(step)))
      throw new Failure('conflict', `${path} is not a path inside the folder.`);
    for (let depth = 1; depth <= steps.length - (isFolder ? 0 : 1); depth++) {
      const ancestor = steps.slice(0, depth);
      const found = await lstat(join(this.root, ...ancestor)).catch(ignoreNotFound);
      if (!found) break;
      const problem = found.isSymbolicLink() ? 'is a link, which sync does not follow' : 'is not a folder';
      if (!found.isDirectory()) throw new Failure('conflict', `${ancestor.join('/')} ${problem}.`);
    }
    return join(this.root, ...steps);
  }
}
