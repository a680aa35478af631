import { setImmediate as nextTurn } from 'node:timers/promises';
import { FileFault, type MarkdownFile } from '@muster/agents';
import type { Caller } from '@muster/identity';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { AgentFile, LibraryFile, ReadFile } from '../domain/agent-file';
import { absolutePath, isSkillPath } from '../format/handles';
import { conflictLine } from '../format/merge-conflict';
import { parseAgentFile, readAgentFile } from '../format/read-agent';
import { parseLibraryFile, readLibraryFile } from '../format/read-skill';
import { AgentImporter } from './agent-importer';
import { failure, type ImportItem, type Result } from './report';
import { SkillImporter } from './skill-importer';

export const MAX_FILE_BYTES = 1024 * 1024;

export interface SentFile {
  path: string;
  content: string;
}

export interface ImportReport {
  /** One for each file, in the order in which they were sent. */
  items: ImportItem[];
}

export class ImportFiles extends Command<ImportReport> {
  constructor(
    readonly caller: Caller,
    readonly files: SentFile[],
    readonly dryRun: boolean,
  ) {
    super();
  }
}

@CommandHandler(ImportFiles)
export class ImportFilesHandler implements ICommandHandler<ImportFiles> {
  constructor(
    private readonly agents: AgentImporter,
    private readonly skills: SkillImporter,
  ) {}

  async execute({ caller, files, dryRun }: ImportFiles): Promise<ImportReport> {
    const readings = await readAll(files);
    // By path, so that the order of sending does not decide who keeps a contested handle.
    const readable = readings.filter((file) => 'handle' in file).sort((a, b) => (a.path < b.path ? -1 : 1));
    const results = new Map([
      ...(await this.skills.import(
        caller,
        readable.filter((file) => 'document' in file),
        dryRun,
      )),
      ...(await this.agents.import(
        caller,
        readable.filter((file) => 'fields' in file),
        dryRun,
      )),
    ]);
    return { items: files.map(({ path }, index) => itemOf(path, readings[index] as Reading, results)) };
  }
}

type Reading = AgentFile | LibraryFile | Result;

async function readAll(files: SentFile[]): Promise<Reading[]> {
  const readings: Reading[] = [];
  const seen = new Set<string>();
  for (const { path: sent, content } of files) {
    const path = absolutePath(sent);
    readings.push(
      seen.has(path) ? failure(new FileFault('has the path of an earlier one')) : read(path, content),
    );
    seen.add(path);
    // Other requests must not wait for megabytes of Markdown.
    await nextTurn();
  }
  return readings;
}

function read(path: string, content: string): Reading {
  let file: MarkdownFile | undefined;
  let conflict: number | undefined;
  try {
    assertText(content);
    conflict = conflictLine(content);
    const reading = isSkillPath(path)
      ? readLibraryFile(path, (file = parseLibraryFile(content)))
      : readAgentFile(path, (file = parseAgentFile(content)));
    // Not a refusal, as a text about git may show such marks on purpose.
    if (conflict) reading.warnings.push(`Line ${conflict} looks like an unresolved merge conflict.`);
    return reading;
  } catch (error) {
    if (conflict && !file && error instanceof FileFault && (error.line ?? 0) >= conflict)
      return failure(new FileFault('has an unresolved merge conflict', conflict));
    return failure(error, file?.lines);
  }
}

function assertText(content: string): void {
  if (Buffer.byteLength(content) > MAX_FILE_BYTES) throw new FileFault('is larger than 1 MiB');
  const at = content.search(/[\0\p{Cs}]/u);
  if (at < 0) return;
  const line = content.slice(0, at).split('\n').length;
  throw new FileFault('holds NUL or half a surrogate pair. Save it as UTF-8 text', line);
}

function itemOf(path: string, reading: Reading, results: Map<ReadFile, Result>): ImportItem {
  const result = 'handle' in reading ? (results.get(reading) as Result) : reading;
  const { outcome, agentId = null, name = null, warnings = [], error = null } = result;
  const kind = isSkillPath(absolutePath(path)) ? 'skill' : 'agent';
  // How a file was read is said when it goes in, and not at each later import.
  const ofReading = outcome === 'created' || outcome === 'updated' ? (reading.warnings ?? []) : [];
  return { path, kind, outcome, agentId, name, warnings: [...warnings, ...ofReading], error };
}
