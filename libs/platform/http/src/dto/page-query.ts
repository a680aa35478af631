import { ID_PATTERN } from '@muster/domain';
import { PAGE_SIZE, type PageRequest } from '@muster/paging';
import { anyText, Integer, Text, Time, type TextRule } from './fields';

export const ID: TextRule = {
  expected: 'an id: up to 64 ASCII letters, digits, ".", "_" or "-", starting with a letter or digit',
  min: 1,
  max: 64,
  pattern: ID_PATTERN,
};

export class PageQuery implements PageRequest {
  @Integer(1, PAGE_SIZE.max, { optional: true, description: `${PAGE_SIZE.default} when left out.` })
  limit?: number;

  @Text(anyText(4096), { optional: true, description: 'The `nextCursor` of the page before.' })
  cursor?: string;
}

export function AsOf(): PropertyDecorator {
  return Time({ optional: true, description: 'Answers as things stood at this time, which is included.' });
}

export class AsOfPageQuery extends PageQuery {
  @AsOf() asOf?: string;
}
