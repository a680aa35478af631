import type { Schemas } from '@muster/client';
import { textOf } from '../ui/file-text';

export interface Chosen {
  path: string;
  file: File;
}

export interface Batch {
  files: Schemas['FileFields'][];
  /** Those that are not text, and so are never sent. */
  unreadable: Schemas['ImportItem'][];
}

/** A path counts from inside its folder, as it does for `muster import <folder>`. */
export function picked(files: File[]): Chosen[] {
  return files.map((file) => ({ file, path: file.webkitRelativePath.replace(/^[^/]+\//, '') || file.name }));
}

export async function dropped({ items, files }: DataTransfer): Promise<Chosen[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  const [first] = entries;
  if (!first) return picked(Array.from(files));
  const root = entries.length === 1 && first.isDirectory ? `${first.fullPath}/` : '/';
  return (await Promise.all(entries.map((entry) => filesIn(entry, root)))).flat();
}

async function filesIn(entry: FileSystemEntry, root: string): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(root.length) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  // A folder is given out in batches, the last of them empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const inner of batch) found.push(...(await filesIn(inner, root)));
  }
}

export async function read(chosen: Chosen[]): Promise<Batch> {
  const markdown = chosen.filter(({ path }) => /\.md$/i.test(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  if (markdown.length === 0) throw new Error('None of these is a Markdown file (.md).');
  const batch: Batch = { files: [], unreadable: [] };
  for (const { path, file } of markdown) {
    try {
      batch.files.push({ path, content: await textOf(file) });
    } catch (cause) {
      const error = { code: 'unreadable', message: (cause as Error).message, line: null };
      batch.unreadable.push({ path, kind: 'agent', outcome: 'failed', agentId: null, name: null, warnings: [], error });
    }
  }
  return batch;
}
