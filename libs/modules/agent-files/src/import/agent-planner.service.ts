import { areSimilar, canSee, type Definition, type Org } from '@muster/agents';
import { mapConcurrently, yieldIfBusy } from '@muster/async';
import { foldCase, IdGenerator } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import type { AgentFile } from '../format/agent-file';
import { asHandle } from '../format/handles';
import type { MissingFile } from './import-report';
import type { ImportContext, Incoming } from './incoming';
import { KnownAgents, type KnownAgent } from './known-agents.service';
import { matchFiles, missingFiles, type Match } from './matching';
import { NearestFile, otherTargets } from './nearest-file';
import { giveNames, placeFile, type Placement } from './placement';
import { resolveManager, resolveSkills, type FindInWorkspace } from './references';
import type { SkillResolver } from './skill-importer.service';

type File = Incoming<AgentFile>;

/** Works out which agent each file is, and what its name and references stand for. */
@Injectable()
export class AgentPlanner {
  constructor(
    private readonly knownAgents: KnownAgents,
    private readonly ids: IdGenerator,
  ) {}

  async plan(
    context: ImportContext,
    org: Org,
    files: File[],
    skills: SkillResolver,
  ): Promise<{ placements: Placement[]; missing: MissingFile[] }> {
    const known = await this.knownAgents.load(context, org, files);
    const byId = new Map(known.map((each) => [each.id, each]));
    const matches = await this.match(context, files, byId);
    const paths = new Set([...org.nodes.values(), ...files].map(({ path }) => path));
    const ancestries = await mapConcurrently(files, async (file) => {
      const match = matches.get(file);
      return match && { ...match, ancestry: await this.knownAgents.ancestryOf(file, match) };
    });
    const placements = files.map((file, index) => placeFile(file, ancestries[index], () => this.ids.next(), paths));
    giveNames(placements, org, byId);
    await yieldIfBusy();

    const placed = new Set(placements.map(({ agentId }) => agentId));
    const others = otherTargets(
      known.filter(({ id }) => !placed.has(id)),
      context,
      ({ agent }) => agent.definition.title,
    );
    const nearest = new NearestFile([
      ...placements.map(({ file: { path, aliases }, agentId: id }) => ({ path, aliases, id })),
      ...others.filter(({ path }) => !/\/SKILL\.md$/i.test(path)),
    ]);
    const inWorkspace = workspaceLookup(org, placements, context.caller);
    for (const placement of placements) {
      resolveManager(placement, nearest, inWorkspace);
      resolveSkills(placement, skills);
      await yieldIfBusy();
    }
    const missing = missingFiles(known, matches.values(), context).map(
      ({ known: { id, name, agent }, path }): MissingFile => ({
        path,
        kind: 'agent',
        agentId: id,
        name,
        archived: agent.archived,
      }),
    );
    return { placements, missing };
  }

  private async match(
    context: ImportContext,
    files: File[],
    byId: Map<string, KnownAgent>,
  ): Promise<Map<File, Match<KnownAgent>>> {
    const known = [...byId.values()];
    const byPath = new Map(known.map((each) => [`${each.path ?? ''}\n${each.name}`, each]));
    const originals = new Map(
      await mapConcurrently(files, async (file) => [file, await this.knownAgents.originalOf(file, byId)] as const),
    );
    return matchFiles(files, known, context, {
      resembles: ({ fields }, { agent, baseline = agent.definition }) =>
        [agent.definition, baseline].some((definition) => areSimilar(textOf(fields), textOf(definition))),
      copyOf: (file) => originals.get(file) ?? byPath.get(`${file.fields.agentMdPath ?? ''}\n${file.handle}`),
    });
  }
}

function textOf({
  description,
  persona,
  sections = [],
}: Partial<Pick<Definition, 'description' | 'persona' | 'sections'>>): string {
  return [description, persona, ...sections.map(({ content }) => content)].join('\n');
}

function workspaceLookup(org: Org, placements: Placement[], caller: Caller): FindInWorkspace {
  const planned = new Map(placements.map(({ resolved, agentId }) => [foldCase(resolved.name), agentId]));
  const isVisible = (id = ''): boolean => org.nodes.has(id) && canSee(caller, id, org.nodes.get(id)?.privateTo ?? null);
  return (written) => {
    const key = foldCase(asHandle(written) ?? written);
    return [org.names.get(key), written].find(isVisible) ?? planned.get(key);
  };
}
