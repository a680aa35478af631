import { AgentHistory, agentStreamKey, profileText, type Agent, type Definition } from '@muster/agents';
import { PinnedLibrary, skillStream, type Served } from '@muster/catalogue';
import { qualifiedId, type AgentKey, type Origin } from '@muster/domain';
import { LogSubscription, Redactions, Streams } from '@muster/event-store';
import { jsonBytes, sha256 } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { EncodedPrompt } from '../prompts/encoded-prompt';
import { renderPrefix, type RenderedPrefix } from '../prompts/prompt';
import { PrefixStore, type StoredPrefix } from './prefix-store.service';

const CACHE_BYTES = 32 * 1024 * 1024;

/** One version of an agent, rendered with the skills that it is served with. */
export interface RenderedVersion extends RenderedPrefix {
  version: number;
  definition: Definition;
  prefixHash: string;
  lastSent?: EncodedPrompt;
}

@Injectable()
export class PrefixService {
  private readonly cache = new LRUCache<string, { rendering: RenderedVersion; libraryVersion: number }>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (entry) => 2 * jsonBytes(entry),
  });

  private readonly inFlight = new Map<string, Promise<RenderedVersion>>();

  constructor(
    private readonly streams: Streams,
    private readonly history: AgentHistory,
    private readonly store: PrefixStore,
    private readonly library: PinnedLibrary,
    subscription: LogSubscription,
    redactions: Redactions,
  ) {
    redactions.on('masked', () => this.cache.clear());
    subscription.on('reset', () => this.cache.clear());
  }

  async render(agent: Agent, served: Served, origin: Origin): Promise<RenderedVersion> {
    const { version } = served;
    const isPinned = 'pins' in served;
    const libraryVersion = isPinned
      ? 0
      : (await this.streams.cached(skillStream, { workspaceId: agent.workspaceId })).version;
    // The latest version has a single cache slot, so that an edit evicts the previous prompt.
    const slot = isPinned
      ? `${version}:${JSON.stringify(served.pins)}`
      : version === agent.version
        ? 'latest'
        : version;
    const cacheKey = `${qualifiedId(agentStreamKey(agent))}:${slot}`;
    const cached = this.cache.get(cacheKey);
    if (cached?.rendering.version === version && cached.libraryVersion === libraryVersion) return cached.rendering;

    const key = `${cacheKey}:${version}:${libraryVersion}`;
    const make = async (): Promise<RenderedVersion> => {
      const rendering = await this.renderAfresh(agent, served);
      await this.store.store(agentStreamKey(agent), rendering.prefixHash, rendering.prefix, origin);
      this.cache.set(cacheKey, { rendering, libraryVersion });
      return rendering;
    };
    const making = this.inFlight.get(key) ?? make().finally(() => this.inFlight.delete(key));
    this.inFlight.set(key, making);
    return making;
  }

  /** The prefix that a run was given, even if a skill has changed since. */
  async renderAsDispatched(
    agent: Agent,
    served: Served,
    prefixHash: string | null,
    origin: Origin,
  ): Promise<RenderedVersion> {
    const rendering = await this.render(agent, served, origin);
    if (prefixHash === null || prefixHash === rendering.prefixHash) return rendering;
    const stored = await this.findStored(agentStreamKey(agent), prefixHash);
    return stored ? { ...rendering, prefix: stored.prefix, prefixHash, lastSent: undefined } : rendering;
  }

  findStored(agent: AgentKey, prefixHash: string): Promise<StoredPrefix | null> {
    return this.store.find(agent, prefixHash);
  }

  /** Neither caches nor stores the prefix, so use it only for one that no run is given. */
  async renderAfresh(agent: Agent, served: Served): Promise<RenderedVersion> {
    const { version } = served;
    const definition = await this.history.definitionAt(agent, version);
    const skills = await this.library.skillsFor(agent.workspaceId, definition, served);
    const rendered = renderPrefix(definition.systemPrompt, profileText(definition), skills);
    return { ...rendered, version, definition, prefixHash: sha256(rendered.prefix) };
  }
}
