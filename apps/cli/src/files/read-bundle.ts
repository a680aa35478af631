import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { dirname, relative, sep } from 'node:path';
import type { Schemas } from '@muster/client';
import { isMarkdown, type Bundle } from '@muster/file-layout';
import { jsonBytes, pick } from '@muster/json';
import { causeOf } from '../failure';
import type { FoundFile } from './find-files';
import { acceptAsWritten, readSyncedAgents, type SyncedAgents, type SyncedVersion } from './sync-records';

type SentFile = Schemas['FileFields'];
type ImportError = Schemas['ImportError'];

/** The server's limit, with room for the rest of the request. */
export const MAX_REQUEST_BYTES = 15 * 1024 * 1024;

const MAX_COMPANIONS = 1_000;
const SENDABLE_PATH = /^[^\p{Cc}\p{Cs}]{0,999}[^\p{Cc}\p{Cs}/\\.]$/u;
const OWNER_EXECUTES = 0o100;

/** Reads bundles for sending, and catches what would make the server refuse the whole request. */
export class BundleReader {
  private readonly syncedAgents = new Map<string, Promise<SyncedAgents>>();

  constructor(private readonly into: string | undefined) {}

  /** The main file comes first. */
  async read({ main, companions }: Bundle<FoundFile>): Promise<SentFile[] | ImportError> {
    const synced = await this.syncedAs(main);
    // `sync --agent` writes into a project's own folder, whose other files are not the agent's.
    const files = [main, ...(synced?.isFlat ? companions.filter(({ path }) => isMarkdown(path)) : companions)];
    const problem = (code: string, message: string): ImportError => ({ code, message, line: null });
    if (files.length > MAX_COMPANIONS + 1)
      return problem('too_large', `The file has more than ${MAX_COMPANIONS} other files in its folder.`);

    const sent: SentFile[] = [];
    let bytes = 0;
    for (const { location, path } of files) {
      if (!SENDABLE_PATH.test(path))
        return problem('bad_path', `The path ${path} is too long, ends in a dot, or holds a control character.`);
      try {
        const { size, mode } = await stat(location);
        const file = size > MAX_REQUEST_BYTES ? undefined : { path, ...encoded(await readFile(location)) };
        bytes += file ? jsonBytes(file) : size;
        if (!file || bytes > MAX_REQUEST_BYTES)
          return problem('too_large', `With ${path}, the files of this agent or skill have more than 15 MiB.`);
        sent.push({ ...file, executable: (mode & OWNER_EXECUTES) !== 0 || undefined });
      } catch (error) {
        return problem('unreadable', `${path} cannot be read: ${causeOf(error)}.`);
      }
    }
    const target = this.into === undefined ? synced && pick(synced, ['agentId', 'version']) : { agentId: this.into };
    return sent.with(0, { ...(sent[0] as SentFile), isAgent: main.isPicked || undefined, ...target });
  }

  /** Tells the next sync that Muster has the edits in these files, so that it may replace them. */
  async markImported({ main, companions }: Bundle<FoundFile>): Promise<void> {
    const synced = await this.syncedAs(main);
    if (synced)
      await acceptAsWritten(
        synced.folder,
        [main, ...companions].map(({ location }) => pathIn(synced.folder, location)),
      );
  }

  /** The agent and version that `sync` wrote this file from, if it did. */
  private async syncedAs({
    location,
  }: FoundFile): Promise<(SyncedVersion & { folder: string; isFlat: boolean }) | undefined> {
    if (!location.endsWith(`${sep}AGENTS.md`)) return undefined;
    for (const folder of [dirname(location), dirname(dirname(location))]) {
      if (!this.syncedAgents.has(folder)) this.syncedAgents.set(folder, readSyncedAgents(folder));
      const synced = (await this.syncedAgents.get(folder))?.[pathIn(folder, location)];
      if (synced) return { ...synced, folder, isFlat: folder === dirname(location) };
    }
    return undefined;
  }
}

function pathIn(folder: string, location: string): string {
  return relative(folder, location).split(sep).join('/');
}

function encoded(bytes: Buffer): Pick<SentFile, 'content' | 'encoding'> {
  const isText = isUtf8(bytes) && !bytes.includes(0);
  return isText ? { content: bytes.toString() } : { content: bytes.toString('base64'), encoding: 'base64' };
}
