import { CommandOf, Handles } from '@muster/cqrs';
import { layoutOf } from '@muster/file-layout';
import type { Caller } from '@muster/identity';
import { FileError } from '@muster/yaml';
import { Injectable } from '@nestjs/common';
import type { ReadFile } from '../format/agent-file';
import { absolutePath } from '../format/handles';
import { AgentImporter } from './agent-importer.service';
import { BundleReader, sentFile, type ReadBundle, type SentFile } from './bundle-reader.service';
import { failedResult, itemOf, type FileResult, type ImportItem, type ImportReport } from './import-report';
import { FileFields, ImportFields } from './import.dto';
import { byFolderAndName, type ImportContext } from './incoming';
import { SkillImporter } from './skill-importer.service';
import { ImportSource } from './source';

export interface ImportProgress {
  step: 'reading' | 'importing';
  /** Counted in agents and skills. */
  done: number;
  total: number;
}

export class ImportFiles extends CommandOf<
  { caller: Caller; request: ImportFields; onProgress?: (progress: ImportProgress) => void },
  ImportReport
>() {}

const SIDES = { file: 'incoming', muster: 'current' } as const;

@Injectable()
export class ImportCommands {
  constructor(
    private readonly agents: AgentImporter,
    private readonly skills: SkillImporter,
    private readonly reader: BundleReader,
  ) {}

  @Handles(ImportFiles)
  async importFiles({ caller, request, onProgress }: ImportFiles): Promise<ImportReport> {
    const source = new ImportSource({ ...request, gone: request.gone?.map(absolutePath) });
    const { unique, repeated } = withoutRepeats(request.files);
    const { bundles, skipped } = layoutOf(unique);

    // One at a time, so that other requests can use the worker in between.
    const read: ReadBundle[] = [];
    for (const bundle of bundles) {
      read.push(await this.reader.read(bundle, source));
      onProgress?.({ step: 'reading', done: read.length, total: bundles.length });
    }
    const files = read.flatMap(({ reading }) => ('handle' in reading ? [reading] : []));
    let done = 0;
    const context: ImportContext = {
      caller: { ...caller, allowSecrets: request.allowSecrets ?? caller.allowSecrets },
      source,
      dryRun: request.dryRun ?? false,
      allowCapRaise: request.allowCapRaise ?? false,
      preferred: request.prefer && SIDES[request.prefer],
      unreadable: new Set(read.flatMap(({ main, reading }) => ('handle' in reading ? [] : main.path))),
      onImported: () => onProgress?.({ step: 'importing', done: ++done, total: files.length }),
    };
    // Sort by path, so that the order of sending does not decide which file gets a contested handle.
    files.sort(byFolderAndName);
    const skills = await this.skills.import(
      context,
      files.filter((file) => 'document' in file),
    );
    const agents = await this.agents.import(
      context,
      files.filter((file) => 'fields' in file),
      skills.resolve,
    );

    const results = new Map([...skills.results, ...agents.results]);
    const items: ImportItem[] = [];
    const report = ({ index }: SentFile, kind: ImportItem['kind'], result: FileResult): void => {
      items[index] = itemOf(request.files[index]?.path ?? '', kind, result);
    };
    for (const file of repeated) report(file, 'other', failedResult(new FileError('has the path of an earlier one')));
    for (const { file, reason } of skipped)
      report(file, 'other', { outcome: 'skipped', warnings: [`The file ${reason}.`] });
    for (const { kind, main, companions, reading } of read) {
      const result = 'handle' in reading ? withWarningsOf(reading, results.get(reading) as FileResult) : reading;
      report(main, kind, result);
      const { outcome, agentId = null, name = null } = result;
      for (const file of companions) report(file, 'companion', { outcome, agentId, name });
    }
    return { items, missing: [...agents.missing, ...skills.missing] };
  }
}

function withoutRepeats(files: FileFields[]): { unique: SentFile[]; repeated: SentFile[] } {
  const [byPath, repeated] = [new Map<string, SentFile>(), [] as SentFile[]];
  for (const file of files.map(sentFile)) {
    if (byPath.has(file.path)) repeated.push(file);
    else byPath.set(file.path, file);
  }
  return { unique: [...byPath.values()], repeated };
}

/** Warnings from parsing are shown only when the file changes something. */
function withWarningsOf({ warnings }: ReadFile, result: FileResult): FileResult {
  const isChange = result.outcome === 'created' || result.outcome === 'updated';
  return isChange ? { ...result, warnings: [...(result.warnings ?? []), ...warnings] } : result;
}
