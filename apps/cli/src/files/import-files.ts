import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { MusterError, type Answer, type Muster, type Schemas } from '@muster/client';
import type { Bundle } from '@muster/file-layout';
import { jsonBytes, pick } from '@muster/json';
import { Failure } from '../failure';
import { progressBar, type ReportProgress } from '../output/progress';
import type { FoundFile, FoundSource } from './find-files';
import { BundleReader, MAX_REQUEST_BYTES } from './read-bundle';
import { sourceNameOf } from './source';

export type ImportItem = Schemas['ImportItem'];
export type MissingFile = Schemas['MissingFile'];
type Report = Answer<'importAgents'>;
type SentFile = Schemas['FileFields'];

export interface ImportOptions extends Pick<
  Schemas['ImportFields'],
  'dryRun' | 'allowCapRaise' | 'allowSecrets' | 'prefer' | 'source' | 'formerSource'
> {
  message?: string;
  /** An agent's id. */
  into?: string;
}

interface Source extends FoundSource {
  name: string;
  gone: string[];
}

type Batch = Map<Bundle<FoundFile>, SentFile[]>;

/** The server's limit, for files and for paths that are gone. */
const MAX_FILES = 5_000;

const isAboutManager = (warning: string): boolean => warning.startsWith('reportsTo ');

/** Sends files in as few requests as the limits allow, with only one request's text in memory. */
export class Importer {
  private readonly results = new Map<Bundle<FoundFile>, ImportItem>();
  private readonly reader: BundleReader;
  /** The request in which each agent that names a manager was sent. */
  private readonly withManager = new Map<Bundle<FoundFile>, number>();
  private progress = { done: 0, total: 0 };
  readonly missing: MissingFile[] = [];
  requests = 0;

  constructor(
    private readonly api: Muster,
    private readonly options: ImportOptions,
    private readonly report: ReportProgress,
  ) {
    this.reader = new BundleReader(options.into);
  }

  /** One for each agent and skill so far. They are complete once `run` succeeds. */
  get items(): ImportItem[] {
    return [...this.results.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  async run(found: FoundSource[]): Promise<void> {
    this.progress = { done: 0, total: found.flatMap(({ bundles }) => bundles).length };
    const sources: Source[] = [];
    for (const each of found) {
      const { source, missing } = await this.survey(each);
      sources.push(source);
      // Skills go first, so that the agents' references to them resolve.
      await this.sendAll(
        source,
        source.bundles.toSorted((a, b) => b.kind.localeCompare(a.kind)),
      );
      const moved = new Set(source.bundles.map((bundle) => this.results.get(bundle)?.movedFrom));
      const isInScope = (path: string): boolean => source.folders.some((folder) => path.startsWith(folder));
      this.missing.push(...missing.filter(({ path, archived }) => isInScope(path) && !moved.has(path) && !archived));
    }
    if (this.options.dryRun || !this.items.some(({ outcome }) => outcome === 'created')) return;

    // A later request may have brought a file's manager, or a nearer one of that name.
    const last = this.requests;
    const isEarly = (bundle: Bundle<FoundFile>): boolean => (this.withManager.get(bundle) ?? last) < last;
    this.progress = { done: 0, total: found.flatMap(({ bundles }) => bundles).filter(isEarly).length };
    for (const source of sources) await this.sendAll(source, source.bundles.filter(isEarly));
  }

  /** An import of no files lists those of earlier imports. The disk says which of them are gone. */
  private async survey(found: FoundSource): Promise<{ source: Source; missing: MissingFile[] }> {
    const { source: name = await sourceNameOf(found.root), formerSource } = this.options;
    const earlier = await this.api.importAgents({ body: { files: [], source: name, formerSource, dryRun: true } });
    const isGone = ({ path }: MissingFile): boolean =>
      found.folders.some((folder) => path.startsWith(folder))
        ? !found.paths.has(path)
        : !existsSync(join(found.root, path));
    const missing = earlier.missing.filter(isGone);
    return { source: { ...found, name, gone: missing.slice(0, MAX_FILES).map(({ path }) => path) }, missing };
  }

  private async sendAll(source: Source, bundles: Bundle<FoundFile>[]): Promise<void> {
    const reserved = jsonBytes(source.gone);
    let [batch, files, bytes] = [new Map() as Batch, 0, reserved];
    for (const bundle of bundles) {
      const sent = await this.reader.read(bundle);
      if ('code' in sent) {
        this.results.set(bundle, failedItem(bundle, sent));
        continue;
      }
      const size = jsonBytes(sent);
      if (batch.size > 0 && (files + sent.length > MAX_FILES || bytes + size > MAX_REQUEST_BYTES)) {
        await this.send(source, batch);
        [batch, files, bytes] = [new Map() as Batch, 0, reserved];
      }
      batch.set(bundle, sent);
      [files, bytes] = [files + sent.length, bytes + size];
    }
    if (batch.size > 0) await this.send(source, batch);
  }

  private async send({ name: source, gone }: Source, batch: Batch): Promise<void> {
    const { message } = this.options;
    const flags = pick(this.options, ['formerSource', 'dryRun', 'allowCapRaise', 'allowSecrets', 'prefer']);
    const body = { files: [...batch.values()].flat(), source, gone, ...flags };
    this.requests++;
    const response = await this.api.response('importAgentsWithProgress', { body }, { message });
    const { items } = await this.reportIn(response, batch.size);
    this.progress.done += batch.size;

    let index = 0;
    for (const [bundle, sent] of batch) {
      const [item, earlier] = [items[index] as ImportItem, this.results.get(bundle)];
      this.results.set(bundle, earlier ? combined(earlier, item) : item);
      if (/^["']?reportsTo/m.test(sent[0]?.content ?? '')) this.withManager.set(bundle, this.requests);
      if (item.outcome === 'updated' && !this.options.dryRun) await this.reader.markImported(bundle);
      index += sent.length;
    }
  }

  private async reportIn({ body }: Response, bundles: number): Promise<Report> {
    for await (const line of createInterface({ input: Readable.from(body ?? []) })) {
      const { progress, report, problem } = JSON.parse(line) as {
        progress?: { step: string; done: number; total: number };
        report?: Report;
        problem?: Schemas['Problem'];
      };
      if (report) return report;
      if (problem) throw new MusterError(problem.status, problem.code, problem.detail, problem.errors);
      // Reading and importing each count for half.
      const share = progress ? (Number(progress.step === 'importing') + progress.done / progress.total) / 2 : 0;
      this.report(`Importing ${progressBar((this.progress.done + share * bundles) / this.progress.total)}`);
    }
    throw new Failure('unavailable', 'The answer ended before the import did.');
  }
}

function failedItem({ kind, main: { path } }: Bundle<FoundFile>, error: Schemas['ImportError']): ImportItem {
  const empty = { agentId: null, name: null, warnings: [], diff: null, conflicts: [], kept: [], movedFrom: null };
  return { path, kind, outcome: 'failed', ...empty, error };
}

/** Merges the two results of a file that was sent again for the sake of its manager. */
function combined(first: ImportItem, second: ImportItem): ImportItem {
  const warnings = [...first.warnings.filter((warning) => !isAboutManager(warning)), ...second.warnings];
  const isFirstTheNews =
    ['created', 'updated'].includes(first.outcome) && ['updated', 'unchanged'].includes(second.outcome);
  return { ...(isFirstTheNews ? first : second), warnings: [...new Set(warnings)] };
}
