import { Handles, QueryOf } from '@muster/cqrs';
import { Injectable } from '@nestjs/common';
import { AgentFinder } from '../agent-finder.service';
import type { AgentView } from '../agent-view';
import { AgentViews } from '../agent-view.service';
import { assertValidDefinition, changesBetween, type Definition, type DefinitionDraft } from '../definition/definition';
import { replaceFields } from '../definition/definition-edits';
import type { AgentTarget } from '../target-agent.decorator';
import { AgentHistory } from '../versions/agent-history.service';
import { mergeDefinitions } from './merge-definitions';
import { ThreeWayMerge, type Conflict } from './three-way';

export interface MergedDraft {
  /** The latest version. */
  agent: AgentView;
  /** The fields in which the merge differs from it. To store them, send them with its version in `If-Match`. */
  changes: Partial<Definition>;
  /** `current` is what the latest version has, and `incoming` what the draft has. */
  conflicts: Conflict[];
}

export class MergeDraft extends QueryOf<
  AgentTarget & { baseVersion: number; changes: Partial<DefinitionDraft>; keepCurrent?: string[] },
  MergedDraft
>() {}

@Injectable()
export class MergeQueries {
  constructor(
    private readonly finder: AgentFinder,
    private readonly history: AgentHistory,
    private readonly views: AgentViews,
  ) {}

  @Handles(MergeDraft)
  async mergeDraft({ caller, ref, baseVersion, changes, keepCurrent }: MergeDraft): Promise<MergedDraft> {
    const agent = await this.finder.findLatest(caller, ref);
    const base = await this.history.definitionAt(agent, baseVersion);
    const incoming = replaceFields(changes)(base);
    // Sections merge by name, so two with one name would lose a text.
    assertValidDefinition(incoming);
    const merge = new ThreeWayMerge('incoming', keepCurrent);
    const merged = mergeDefinitions(merge, { base, current: agent.definition, incoming });
    return {
      agent: await this.views.of(agent, caller),
      changes: changesBetween(agent.definition, merged),
      conflicts: merge.conflicts,
    };
  }
}
