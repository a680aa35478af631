import { AgentFinder, type AgentTarget } from '@muster/agents';
import { findEntry, skillStream } from '@muster/catalogue';
import { Handles, QueryOf } from '@muster/cqrs';
import { Refused } from '@muster/domain';
import { Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { FileStore } from '../files/file-store.service';
import { FileWorker } from '../format/file-worker.service';

export class ExportAgent extends QueryOf<AgentTarget, { version: number; text: string }>() {}

export class ExportSkill extends QueryOf<{ caller: Caller; slug: string }, string>() {}

export interface FileBytes {
  sha256: string;
  encoding: 'base64';
  content: string;
}

export class GetFile extends QueryOf<{ caller: Caller; sha256: string }, FileBytes>() {}

@Injectable()
export class ExportQueries {
  constructor(
    private readonly finder: AgentFinder,
    private readonly streams: Streams,
    private readonly files: FileStore,
    private readonly worker: FileWorker,
  ) {}

  @Handles(ExportAgent)
  async exportAgent({ caller, ref }: ExportAgent): Promise<{ version: number; text: string }> {
    const { id, version, definition, origin } = await this.finder.find(caller, ref);
    const text = await this.worker.writeAgent({
      id,
      version,
      definition,
      manager: definition.reportsTo && (await this.referenceTo(caller, definition.reportsTo, origin !== null)),
      ...(origin && { original: { origin, content: await this.files.readOrigin(caller.workspaceId, origin) } }),
    });
    return { version, text };
  }

  @Handles(ExportSkill)
  async exportSkill({ caller: { workspaceId }, slug }: ExportSkill): Promise<string> {
    const skill = await this.streams.lookUp(skillStream, { workspaceId }, (library) => findEntry(library, slug));
    if (!skill) throw Refused.notFound('skill');
    const original = skill.origin ? await this.files.readOrigin(workspaceId, skill.origin) : undefined;
    return this.worker.writeSkill({ skill, original });
  }

  @Handles(GetFile)
  async getFile({ caller, sha256 }: GetFile): Promise<FileBytes> {
    const bytes = await this.files.read(caller.workspaceId, sha256);
    return { sha256, encoding: 'base64', content: bytes.toString('base64') };
  }

  /** A name, since an id means nothing in another workspace. But among files, a nearer one may go by the same name. */
  private async referenceTo(caller: Caller, managerId: string, isAmongFiles: boolean): Promise<string> {
    const name = (await this.finder.tryFind(caller, managerId))?.definition.name;
    const isShared = isAmongFiles && name !== undefined && (await this.finder.tryFind(caller, `@${name}-2`));
    return isShared ? managerId : (name ?? managerId);
  }
}
