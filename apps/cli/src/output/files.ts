import { randomUUID } from 'node:crypto';
import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isatty } from 'node:tty';
import { causeOf, Failure, unlessAbsent } from '../failure';
import { printableDocument, printDocument } from './terminal';

type Chunks = Iterable<string> | AsyncIterable<string>;

/** Makes a file or link beside `path` and moves it there. So it is whole or absent, and never written through a link. */
export async function replace(path: string, make: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(dirname(path), `.muster-${randomUUID()}.tmp`);
  try {
    await make(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** To the file of `--output`, or else to standard output. */
export async function deliver(chunks: Chunks, file: string | undefined): Promise<void> {
  if (file === undefined) {
    for await (const chunk of chunks) await printDocument(chunk);
    return;
  }
  try {
    const present = await stat(file).catch(unlessAbsent);
    const options = { flag: 'wx', mode: present?.mode, flush: true };
    // Such as /dev/stdout, which must not be replaced.
    if (present && !present.isFile()) await writeToDevice(file, chunks);
    else await replace(present ? await realpath(file) : file, (draft) => writeFile(draft, chunks, options));
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new Failure('failed', `Cannot write ${file}: ${causeOf(error)}.`);
  }
}

/** A terminal is one also when it is named as a file. */
async function writeToDevice(file: string, chunks: Chunks): Promise<void> {
  const device = await open(file, 'w');
  try {
    const isTerminal = isatty(device.fd);
    for await (const chunk of chunks) await device.writeFile(isTerminal ? printableDocument(chunk) : chunk);
  } finally {
    await device.close();
  }
}
