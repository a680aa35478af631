import type { StoredFile } from '@muster/agents';
import { folderOf, hasAgentFrontmatter, isMarkdown, type Bundle, type ListedFile } from '@muster/file-layout';
import { sha256 } from '@muster/json';
import { FileError } from '@muster/yaml';
import { Injectable } from '@nestjs/common';
import type { FileContent } from '../files/file-store.service';
import type { AgentFile, LibraryFile } from '../format/agent-file';
import { FileWorker } from '../format/file-worker.service';
import { absolutePath } from '../format/handles';
import { failedResult, type FileResult } from './import-report';
import { FileFields } from './import.dto';
import { byPath, type Incoming } from './incoming';
import { ImportSource } from './source';

export const FOLDER_LIMITS = { files: 1_000, fileBytes: 8 * 1024 * 1024 } as const;

export interface SentFile extends FileFields, ListedFile {
  /** Its place in the request. */
  index: number;
}

export type ReadBundle = Bundle<SentFile> & { reading: Incoming<AgentFile> | Incoming<LibraryFile> | FileResult };

/** Reads an agent's or a skill's folder as a whole: if one of its files is bad, none of it is imported. */
@Injectable()
export class BundleReader {
  constructor(private readonly worker: FileWorker) {}

  async read(bundle: Bundle<SentFile>, source: ImportSource): Promise<ReadBundle> {
    const { kind, main } = bundle;
    try {
      const own = { ...contentOf(main), path: main.path.slice(folderOf(main.path).length) };
      const file = await this.worker.read({ kind, path: main.path, content: own.content });
      if (!('handle' in file)) return { ...bundle, reading: file };

      const others = companionsOf(bundle);
      const reading = {
        ...file,
        sha256: own.sha256,
        companions: others.length > 0 || source.isSurveyed ? others.map(({ stored }) => stored) : undefined,
        contents: [own, ...others],
        target: main.agentId === undefined ? undefined : { agentId: main.agentId, version: main.version },
      };
      return { ...bundle, reading };
    } catch (error) {
      return { ...bundle, reading: failedResult(error) };
    }
  }
}

export function sentFile(file: FileFields, index: number): SentFile {
  const path = absolutePath(file.path);
  const text = (): string => (file.encoding ? Buffer.from(file.content, 'base64').toString() : file.content);
  const isDescribed = isMarkdown(path) && hasAgentFrontmatter(text());
  return { ...file, path, index, isDescribed, isPicked: file.isAgent === true || file.agentId !== undefined };
}

function companionsOf({ main, companions }: Bundle<SentFile>): (FileContent & { stored: StoredFile })[] {
  if (companions.length > FOLDER_LIMITS.files)
    throw new FileError(`has more than ${FOLDER_LIMITS.files} other files in its folder`);
  return companions.toSorted(byPath).map((file) => {
    const path = file.path.slice(folderOf(main.path).length);
    const subject = `comes with ${path}, which `;
    if (path.split('/').some((step) => /^[. ]+$|:/.test(step)))
      throw new FileError(`${subject}is not a path inside its folder on every system`);
    const { sha256, content } = contentOf(file, subject);
    if (content.length > FOLDER_LIMITS.fileBytes) throw new FileError(`${subject}is larger than 8 MiB`);
    return {
      path,
      sha256,
      content,
      stored: { path, sha256, bytes: content.length, executable: file.executable ?? false },
    };
  });
}

function contentOf({ content: text, encoding }: FileFields, subject = ''): Omit<FileContent, 'path'> {
  const content = Buffer.from(text, encoding);
  if (encoding && content.toString(encoding) !== text.replace(/\s/g, ''))
    throw new FileError(`${subject}is not base64`);
  const broken = text.isWellFormed() ? -1 : text.search(/\p{Cs}/u);
  if (broken >= 0)
    throw new FileError(`${subject}holds half a surrogate pair`, text.slice(0, broken).split('\n').length);
  return { sha256: sha256(content), content };
}
