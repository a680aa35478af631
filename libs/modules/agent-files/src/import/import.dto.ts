import {
  Flag,
  ID,
  Integer,
  MAX_BULK_BYTES,
  NestedList,
  OneOf,
  optional,
  singleLine,
  Text,
  TextList,
  type TextRule,
} from '@muster/http';

const MAX_FILES = 5_000;
const MAX_GONE = 5_000;

const PATH: TextRule = {
  expected: 'a path of at most 1000 characters',
  min: 1,
  max: 1_000,
  pattern: /^[^\p{Cc}\p{Cs}]*[^\p{Cc}\p{Cs}/\\.]$/u,
};

export class FileFields {
  @Text(PATH, { description: 'Within the source. By this, a later import finds the same agent or skill.' })
  path!: string;
  @Text({ expected: 'text', max: MAX_BULK_BYTES }) content!: string;
  @OneOf(['base64'], { ...optional, description: 'For a file that is not UTF-8 text.' }) encoding?: 'base64';
  @Flag(optional) executable?: boolean;
  @Flag({ ...optional, description: 'Reads a Markdown file as an agent, though it looks like a document.' })
  isAgent?: boolean;
  @Text(ID, { ...optional, description: 'Merges the file into this agent, wherever that came from.' })
  agentId?: string;
  @Integer(1, 1e9, { ...optional, description: 'With `agentId`: the version from which the file was exported.' })
  version?: number;
}

export class ImportFields {
  @NestedList(FileFields, MAX_FILES) files!: FileFields[];
  @Text(singleLine(1_000), { ...optional, description: 'The repository or folder that the files come from.' })
  source?: string;
  @Text(singleLine(1_000), { ...optional, description: 'What the source was called in earlier imports.' })
  formerSource?: string;
  @TextList(PATH, MAX_GONE, {
    ...optional,
    description:
      'The files of earlier imports that no longer exist. With it, only these count as moved or missing, and a folder counts as sent whole.',
  })
  gone?: string[];
  @OneOf(['file', 'muster'], { ...optional, description: 'The side that wins a conflict.' }) prefer?: 'file' | 'muster';
  @Flag({ optional: true, description: 'Reports what would happen, and changes nothing.' }) dryRun?: boolean;
  @Flag({ optional: true, description: "Lets an admin import a file that raises or removes an agent's cap." })
  allowCapRaise?: boolean;
  @Flag({ ...optional, description: 'Imports a file even if it holds what looks like a live credential.' })
  allowSecrets?: boolean;
}
