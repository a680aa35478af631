import type { FileOrigin } from '@muster/agents';
import { pick } from '@muster/json';

type Place = Pick<FileOrigin, 'source' | 'path'>;

/** Where an import's files come from. A source that is a folder includes the sources that are folders inside it. */
export class ImportSource {
  readonly name: string | null;
  private readonly names: string[];
  private readonly gone: ReadonlySet<string> | undefined;

  constructor({ source, formerSource, gone }: { source?: string; formerSource?: string; gone?: string[] }) {
    const names = source === undefined ? [] : [source, formerSource ?? source];
    this.names = names.map((name) => name.normalize('NFC').replace(/(?<=[^/])\/+$/, ''));
    this.name = this.names[0] ?? null;
    this.gone = gone && new Set(gone);
  }

  /** Whether the sender has looked at the whole source, and said which files are gone. */
  get isSurveyed(): boolean {
    return this.gone !== undefined;
  }

  /** The path that an earlier import's file has in this source. Undefined if it came from elsewhere. */
  pathOf(place: Place | null | undefined): string | undefined {
    if (typeof place?.source !== 'string') return undefined;
    const location = place.source + place.path;
    const name = this.names.find((each) => location.startsWith(`${each}/`));
    return name === undefined ? undefined : location.slice(name.length);
  }

  /** For a file that this import does not bring. */
  mayBeGone(path: string): boolean {
    return this.gone?.has(path) ?? true;
  }

  /** An origin that names the same file is kept as it is, so that naming another folder above it stores nothing. */
  placeOf(path: string, earlier: Place | null | undefined): Place {
    const isSame = earlier && this.name !== null && `${earlier.source ?? ''}${earlier.path}` === this.name + path;
    return isSame ? pick(earlier, ['source', 'path']) : { source: this.name, path };
  }
}
