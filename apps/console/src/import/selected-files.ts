import type { Schemas } from '@muster/client';
import {
  folderOf,
  hasAgentFrontmatter,
  IGNORED_FOLDERS,
  isFolderFile,
  isMarkdown,
  layoutOf,
} from '@muster/file-layout';

export interface SelectedFile {
  /** Empty for a file that was selected on its own. */
  folder: string;
  relativePath: string;
  file: File;
}

export interface Batch {
  files: Schemas['FileFields'][];
  /** The name of the selected folder, if there is exactly one. */
  folder: string | undefined;
  /** Markdown that is neither an agent nor a skill, each with the reason. */
  skipped: string[];
}

function toSelectedFile(file: File, path: string): SelectedFile {
  const cut = path.indexOf('/');
  return { file, folder: path.slice(0, Math.max(cut, 0)), relativePath: path.slice(cut + 1) };
}

export function fromFileInput(files: File[]): SelectedFile[] {
  return files.map((file) => toSelectedFile(file, file.webkitRelativePath || file.name));
}

export async function fromDrop({ items, files }: DataTransfer): Promise<SelectedFile[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? (await Promise.all(entries.map(filesIn))).flat() : fromFileInput(Array.from(files));
}

async function filesIn(entry: FileSystemEntry): Promise<SelectedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [toSelectedFile(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: SelectedFile[] = [];
  // `readEntries` returns batches, and ends with an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const inner of batch) if (!IGNORED_FOLDERS.includes(inner.name)) found.push(...(await filesIn(inner)));
  }
}

export async function readBatch(all: SelectedFile[]): Promise<Batch> {
  const folders = new Set(all.map(({ folder }) => folder));
  const [only] = folders.size === 1 ? folders : [];
  // The folder of one agent or skill may give it its name, so it is part of the paths.
  const isHome = all.some(({ relativePath }) => folderOf(relativePath) === '' && isFolderFile(relativePath));
  const listed = await Promise.all(
    all
      .filter(({ relativePath }) => !relativePath.split('/').some((step) => IGNORED_FOLDERS.includes(step)))
      .map(async ({ file, folder, relativePath }) => ({
        file,
        path: folder !== '' && (only === undefined || isHome) ? `${folder}/${relativePath}` : relativePath,
        isPicked: folder === '' && isMarkdown(relativePath),
        isDescribed: isMarkdown(relativePath) && hasAgentFrontmatter(await file.text()),
      })),
  );
  const { bundles, skipped } = layoutOf(listed.sort((a, b) => (a.path < b.path ? -1 : 1)));
  if (bundles.length === 0) throw new Error('None of these is the Markdown file of an agent or a skill.');
  const files = bundles
    .flatMap(({ main, companions }) => [main, ...companions])
    .map(async ({ file, path, isPicked }) => ({
      path,
      isAgent: isPicked,
      content: await base64Of(file),
      encoding: 'base64' as const,
    }));
  return {
    files: await Promise.all(files),
    folder: only || undefined,
    skipped: skipped.flatMap(({ file: { path }, reason }) => (isMarkdown(path) ? `${path} ${reason}` : [])),
  };
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^data:([^,]*,)?/, ''));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}
