import { AgentFinder, AgentHistory, type Agent, type AgentOrigin, type Definition, type Org } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { foldCase } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { FileStore } from '../files/file-store.service';
import { definitionIn, type AgentFile } from '../format/agent-file';
import { FileWorker } from '../format/file-worker.service';
import type { ImportContext, Incoming } from './incoming';
import type { Known, Match } from './matching';
import { withoutNumber } from './numbering';

export interface KnownAgent extends Known {
  agent: Agent;
  /** For an agent with no origin: its last version that an import made, or else its first. */
  baseline?: Definition;
  baselineVersion?: number;
}

/** What a file is merged against. */
export interface Ancestry {
  base: Definition;
  /** The last version that the base includes. */
  version: number;
  /** Whether the base is all that the file once said, so that a key which is gone was taken out. */
  isComplete: boolean;
  /** The file of the last import. */
  last?: AgentFile;
}

type File = Incoming<AgentFile>;

/** Loads the agents that an import's files may belong to, and what those files started from. */
@Injectable()
export class KnownAgents {
  constructor(
    private readonly finder: AgentFinder,
    private readonly history: AgentHistory,
    private readonly store: FileStore,
    private readonly worker: FileWorker,
  ) {}

  async load({ caller, source }: ImportContext, org: Org, files: File[]): Promise<KnownAgent[]> {
    const handles = new Set(files.map(({ handle }) => foldCase(handle)));
    const paths = new Set(files.map(({ path }) => path));
    const named = new Set(files.flatMap(({ target, exportOf }) => [target?.agentId, exportOf?.agentId]));
    const nodes = org.nodes.filter(
      ({ name, origin, path }, id) =>
        source.pathOf(origin) !== undefined ||
        named.has(id) ||
        (source.name === null && (paths.has(path) || paths.has(origin?.path ?? ''))) ||
        [name, withoutNumber(name)].some((each) => handles.has(foldCase(each))),
    );
    const found = await mapConcurrently([...nodes.keys()], (id) => this.loadOne(caller, id));
    return found.filter((known) => known !== undefined);
  }

  /** An export that was given another name is a new agent, and not a copy. */
  async originalOf(file: File, byId: ReadonlyMap<string, KnownAgent>): Promise<KnownAgent | undefined> {
    const { agentId = '', version = Infinity } = file.exportOf ?? {};
    const known = byId.get(agentId);
    if (!known || version > known.agent.version) return undefined;
    const { name } = await this.history.definitionAt(known.agent, version);
    return [name, known.name].includes(file.handle) ? known : undefined;
  }

  /** A copy may be older than the last import, which must then not be its base: the copy would undo that import. */
  async ancestryOf(file: File, { known, isOrigin }: Match<KnownAgent>): Promise<Ancestry> {
    const { agent, baseline, baselineVersion = 1 } = known;
    const { origin } = agent;
    const last = origin ? await this.lastImport(agent, origin, file) : undefined;
    const exported = [file.target, file.exportOf].find((of) => of?.agentId === agent.id && of.version)?.version ?? 0;
    if (exported >= (origin && isOrigin ? origin.version : 1) && exported <= agent.version)
      return { base: await this.history.definitionAt(agent, exported), version: exported, isComplete: true, last };
    if (!isOrigin) return { base: await this.history.definitionAt(agent, 1), version: 0, isComplete: false, last };
    if (origin && last)
      return {
        base: definitionIn(last, origin.resolved, origin.files),
        version: origin.version - 1,
        isComplete: true,
        last,
      };
    const version = origin?.version ?? baselineVersion;
    return { base: baseline ?? (await this.history.definitionAt(agent, version)), version, isComplete: false };
  }

  /** The agent's definitions since the base, oldest first. */
  async *versionsSince(agent: Agent, { version }: Ancestry): AsyncGenerator<Definition> {
    for await (const each of this.history.all(agent)) if (each.version > version) yield each.definition;
  }

  private async loadOne(caller: Caller, id: string): Promise<KnownAgent | undefined> {
    const agent = await this.finder.findPeer(caller, id);
    if (!agent) return undefined;
    const { origin, definition } = agent;
    const known: KnownAgent = { id, name: definition.name, origin, path: definition.agentMdPath, agent };
    for await (const { version, cause, definition: baseline } of origin ? [] : this.history.all(agent))
      if (version === 1 || cause === 'import') Object.assign(known, { baseline, baselineVersion: version });
    return known;
  }

  private async lastImport({ workspaceId }: Agent, origin: AgentOrigin, file: File): Promise<AgentFile | undefined> {
    if (origin.sha256 === file.sha256 && origin.path === file.path) return file;
    const content = await this.store.read(workspaceId, origin.sha256);
    const last = await this.worker.read({ kind: 'agent', path: origin.path, content });
    return 'fields' in last ? last : undefined;
  }
}
