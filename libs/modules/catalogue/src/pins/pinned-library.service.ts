import { LibraryPins, type Definition, type Pins, type Release } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { Refused } from '@muster/domain';
import { EventReader, LogSubscription, Redactions, Streams } from '@muster/event-store';
import { jsonBytes } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { findEntry, type Catalogue, type CatalogueState, type Entry } from '../entries/catalogue';
import { runtimeProfileStream, type RuntimeProfile } from '../runtime-profiles/runtime-profile.events';
import { skillsOf, type AgentSkill } from '../skills/agent-skills';
import { skillStream } from '../skills/skill.events';
import { pinsOf } from './pins';

const CACHE_BYTES = 16 * 1024 * 1024;

/** What a run is given: a version with the library as it is now, or a label's release. */
export type Served = { version: number } | Release;

/** Reads skills and runtime profiles at the versions that a label pins. A version is the event that saved it. */
@Injectable()
export class PinnedLibrary extends LibraryPins {
  private readonly past = new LRUCache<string, object>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (value) => jsonBytes(value),
  });

  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    subscription: LogSubscription,
    redactions: Redactions,
  ) {
    super();
    redactions.on('masked', () => this.past.clear());
    subscription.on('reset', () => this.past.clear());
  }

  async pinsNow(workspaceId: string, definition: Definition): Promise<Pins> {
    const key = { workspaceId };
    return pinsOf(
      definition,
      await this.streams.latest(skillStream, key),
      await this.streams.latest(runtimeProfileStream, key),
    );
  }

  async pinsAtUpgrade(workspaceId: string, definition: Definition): Promise<Pins> {
    return pinsOf(
      definition,
      await this.atUpgrade(skillStream, workspaceId),
      await this.atUpgrade(runtimeProfileStream, workspaceId),
    );
  }

  async skillsFor(workspaceId: string, definition: Definition, served: Served): Promise<AgentSkill[]> {
    if (!('pins' in served))
      return skillsOf(definition, (await this.streams.cached(skillStream, { workspaceId })).entries);
    const { skills } = served.pins ?? (await this.pinsAtUpgrade(workspaceId, definition));
    return skillsOf(
      definition,
      await mapConcurrently(skills, ({ version }) => this.entryAt(skillStream, workspaceId, version)),
    );
  }

  async runtimeProfileFor(workspaceId: string, definition: Definition, served: Served): Promise<RuntimeProfile | null> {
    const { runtimeProfileId: id } = definition;
    if (id === null) return null;
    if (!('pins' in served))
      return (await this.streams.lookUp(runtimeProfileStream, { workspaceId }, (all) => findEntry(all, id))) ?? null;
    const { runtimeProfileVersion: version } = served.pins ?? (await this.pinsAtUpgrade(workspaceId, definition));
    return version === null ? null : this.entryAt(runtimeProfileStream, workspaceId, version);
  }

  private async entryAt<Fields>(kind: Catalogue<Fields>, workspaceId: string, version: number): Promise<Entry<Fields>> {
    const current = (await this.streams.cached(kind, { workspaceId })).entries.find(
      (entry) => entry.version === version,
    );
    return (
      current ??
      this.remembered(`${kind.category}:${workspaceId}:${version}`, async () => {
        // A replay, because only the fold knows when the entry was created.
        for await (const { event, state } of this.reader.replay(kind, { workspaceId }))
          if (state.version === version) return findEntry(state, event.data.id) as Entry<Fields>;
        throw Refused.notFound(kind.noun);
      })
    );
  }

  /** The catalogue before its first event of a release whose labels have pins. */
  private atUpgrade<Fields>(kind: Catalogue<Fields>, workspaceId: string): Promise<CatalogueState<Fields>> {
    return this.remembered(`${kind.category}:${workspaceId}`, async () => {
      let catalogue = kind.initial;
      for await (const { event, state } of this.reader.replay(kind, { workspaceId })) {
        if (event.metadata.schemaVersion > 1) break;
        catalogue = state;
      }
      return catalogue;
    });
  }

  private async remembered<T extends object>(key: string, read: () => Promise<T>): Promise<T> {
    const known = this.past.get(key) as T | undefined;
    if (known) return known;
    const value = await read();
    this.past.set(key, value);
    return value;
  }
}
