import { areSimilar, type FileOrigin, type SkillDocument } from '@muster/agents';
import { yieldIfBusy } from '@muster/async';
import {
  EntryWriter,
  fieldsOf,
  findEntry,
  saveEntry,
  SaveEntry,
  skillStream,
  type CatalogueState,
  type SkillTerms,
} from '@muster/catalogue';
import { Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { pick, sameJson } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { FileStore } from '../files/file-store.service';
import type { LibraryFile, ReadFile } from '../format/agent-file';
import { FileWorker } from '../format/file-worker.service';
import { fieldsOfDiff, skillDiff } from './import-diff';
import { changedMeanwhile, failedResult, importConflicts, type FileResult } from './import-report';
import type { ImportContext, Imported, Incoming } from './incoming';
import { matchFiles, missingFiles, type Known, type Match } from './matching';
import { NearestFile, otherTargets, type Target } from './nearest-file';
import { mergeSkill, slugsFor } from './skill-import.decisions';

/** What the `skills` of an agent's file are looked up in. */
export interface SkillResolver {
  nearest: NearestFile;
  library: ReadonlySet<string>;
}

type SkillFile = Incoming<LibraryFile>;

@Injectable()
export class SkillImporter {
  constructor(
    private readonly streams: Streams,
    private readonly writer: EntryWriter,
    private readonly store: FileStore,
    private readonly worker: FileWorker,
  ) {}

  async import(context: ImportContext, files: SkillFile[]): Promise<Imported & { resolve: SkillResolver }> {
    let library = await this.streams.latest(skillStream, { workspaceId: context.caller.workspaceId });
    const known = library.entries.map((skill) => ({ ...pick(skill, ['id', 'origin']), name: skill.id, skill }));
    const matches = matchFiles(files, known, context, {
      resembles: ({ document }, { skill }) => areSimilar(textOf(document), textOf(skill)),
    });
    const newSlugs = slugsFor(
      files.filter((file) => !matches.has(file)),
      known.map(({ id }) => id),
    );

    const results = new Map<ReadFile, FileResult>();
    const targets: Target[] = [];
    for (const file of files) {
      const match = matches.get(file);
      const id = match?.known.id ?? newSlugs.get(file) ?? file.handle;
      try {
        const { terms, ...result } = await this.importOne(context, library, id, file, match);
        // Update the local copy, so that a dry run also notices when the library would be full.
        const entry = { ...terms, id, version: 0, createdAt: '', updatedAt: '' };
        library = { ...library, entries: [...library.entries.filter((other) => other.id !== id), entry] };
        const warnings =
          match || id === file.handle ? [] : [`The slug ${file.handle} is taken, so this skill is ${id}.`];
        results.set(file, { ...result, name: id, warnings, movedFrom: match?.movedFrom?.slice(1) ?? null });
      } catch (error) {
        results.set(file, { ...failedResult(error, file.lines), name: id });
      }
      targets.push({ ...pick(file, ['path', 'aliases']), id });
      context.onImported();
      // A dry run does no I/O, so it would otherwise block other requests.
      await yieldIfBusy();
    }

    const matched = new Set([...matches.values()].map((match) => match.known));
    const others = otherTargets(
      known.filter((each) => !matched.has(each)),
      context,
      ({ skill }) => skill.name,
    );
    return {
      results,
      missing: missingFiles(known, matches.values(), context).map(({ known: { name }, path }) => ({
        path,
        kind: 'skill',
        agentId: null,
        name,
        archived: false,
      })),
      resolve: {
        nearest: new NearestFile([...targets, ...others.filter(({ path }) => /\/SKILL\.md$/i.test(path))]),
        library: new Set(library.entries.map(({ id }) => id)),
      },
    };
  }

  private async importOne(
    context: ImportContext,
    library: CatalogueState<SkillTerms>,
    id: string,
    file: SkillFile,
    match: Match<Known> | undefined,
  ): Promise<FileResult & { terms: SkillTerms }> {
    const entry = findEntry(library, id);
    const planned = entry && fieldsOf<SkillTerms>(entry);
    const last = planned?.origin ? await this.lastImport(context.caller, planned.origin, file) : undefined;
    const { terms, conflicts, incoming } = mergeSkill(planned, file, last, context, match?.isOrigin);
    if (planned && conflicts.length > 0 && !context.preferred)
      return { outcome: 'conflict', conflicts: importConflicts(conflicts), terms: planned };

    const revise = (current: SkillTerms | undefined): SkillTerms => {
      if (!sameJson(current, planned)) throw changedMeanwhile('skill');
      return terms;
    };
    const [change] = saveEntry(skillStream, library, { id, revise, allowSecrets: context.caller.allowSecrets });
    if (change) await this.store.assertNoNewCredentials(context.caller, file.contents);
    if (change && !context.dryRun) {
      await this.store.store(context.caller, file.contents);
      await this.writer.save(new SaveEntry(context.caller, skillStream, id, revise));
    }
    const diff = planned && skillDiff(planned, terms);
    return {
      outcome: !diff ? 'created' : diff.fields.length > 0 || match?.movedFrom !== undefined ? 'updated' : 'unchanged',
      diff: diff?.fields.length ? diff : null,
      conflicts: importConflicts(conflicts),
      kept: fieldsOfDiff(skillDiff(incoming, terms)),
      terms,
    };
  }

  private async lastImport(
    { workspaceId }: Caller,
    origin: FileOrigin,
    file: SkillFile,
  ): Promise<LibraryFile | undefined> {
    if (origin.sha256 === file.sha256 && origin.path === file.path) return file;
    const content = await this.store.read(workspaceId, origin.sha256);
    const last = await this.worker.read({ kind: 'skill', path: origin.path, content });
    return 'document' in last ? last : undefined;
  }
}

function textOf({ description, body }: SkillDocument): string {
  return `${description}\n${body}`;
}
