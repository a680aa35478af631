import type { FileOrigin } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { holds, secretInText } from '@muster/credentials';
import { Refused } from '@muster/domain';
import { EventReader, Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { FileWorker } from '../format/file-worker.service';
import { fileStream, storeNextPart } from './file.decisions';

export interface FileContent {
  /** Within its agent's or skill's folder. */
  path: string;
  sha256: string;
  content: Buffer;
}

/** Keeps imported files in the log, each once, under the hash of its bytes. */
@Injectable()
export class FileStore {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly worker: FileWorker,
  ) {}

  /** A file that is already stored brings nothing new, so it is not checked again. */
  async assertNoNewCredentials({ workspaceId, allowSecrets }: Caller, files: FileContent[]): Promise<void> {
    for (const { path, sha256: id, content } of allowSecrets ? [] : files) {
      const found = await this.worker.findCredential(content);
      if (found && !(await this.streams.cached(fileStream, { workspaceId, id })).isLast)
        throw secretInText([{ path, message: `${holds(found.kind)} on line ${found.line}` }]);
    }
  }

  /** Call it before appending the event that names the files. A crash then leaves only files that nothing names. */
  async store(caller: Caller, files: FileContent[]): Promise<void> {
    await mapConcurrently(files, async ({ sha256: id, content }) => {
      const key = { workspaceId: caller.workspaceId, id };
      for (let isStored = false; !isStored;) {
        const { state } = await this.streams.execute(fileStream, key, caller, (stored) =>
          storeNextPart(stored, content),
        );
        isStored = state.isLast;
      }
    });
  }

  async read(workspaceId: string, sha256: string): Promise<Buffer> {
    const parts: Buffer[] = [];
    for await (const { data } of this.reader.stream(fileStream, { workspaceId, id: sha256 })) {
      parts.push(Buffer.from(data.content, data.encoding));
      if (data.isLast) return Buffer.concat(parts);
    }
    throw Refused.notFound('file');
  }

  async readOrigin(workspaceId: string, { sha256 }: FileOrigin): Promise<string> {
    return (await this.read(workspaceId, sha256)).toString();
  }
}
