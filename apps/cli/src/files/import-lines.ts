import type { Schemas } from '@muster/client';
import { diffLines } from '../output/diff';
import { state } from '../output/format';
import { styled, type Line } from '../output/terminal';
import type { ImportItem, MissingFile } from './import-files';

export function itemLines(item: ImportItem, isDryRun: boolean): Line[] {
  const { path, kind, outcome, name, warnings, error, diff, conflicts, kept, movedFrom } = item;
  if (outcome === 'unchanged' && warnings.length + conflicts.length + kept.length === 0) return [];
  const what = error
    ? `${path}${error.line === null ? '' : `:${error.line}`}: ${error.message}`
    : `${path} → ${nameOf({ kind, name })}${movedFrom === null ? '' : ` (moved from ${movedFrom})`}`;
  return [
    [state(outcome, outcome.padEnd(10)), what],
    ...warnings.map((warning) => [styled('yellow', '  warning '), warning]),
    ...(kept.length > 0 ? [styled('dim', `  kept    as changed in Muster: ${kept.join(', ')}`)] : []),
    ...conflicts.flatMap((conflict) => conflictLines(conflict, outcome !== 'conflict')),
    ...(diff && isDryRun ? diffLines(diff).map((span) => ['  ', span]) : []),
  ];
}

export function missingLine(file: MissingFile, isPruned: boolean): Line {
  const outcome = isPruned && file.kind === 'agent' ? 'archived' : 'missing';
  return [state('missing', outcome.padEnd(10)), `${file.path} is gone → ${nameOf(file)}`];
}

function nameOf({ kind, name }: Pick<ImportItem, 'kind' | 'name'>): string {
  return `${kind === 'skill' ? 'skill ' : ''}${name ?? ''}`;
}

function conflictLines({ field, ...sides }: Schemas['ImportConflict'], isSettled: boolean): Line[] {
  const linesOf = (label: string, value: unknown): Line[] =>
    (value === null ? ['(none)'] : typeof value === 'string' ? value.split('\n') : [JSON.stringify(value)]).map(
      (line, index) => [styled('dim', `    ${(index === 0 ? label : '').padEnd(8)}`), line],
    );
  return [
    styled('bold', `  ${field} was changed on both sides${isSettled ? ', and --prefer settles it' : ''}`),
    ...linesOf('before', sides.base),
    ...linesOf('file', sides.file),
    ...linesOf('muster', sides.muster),
  ];
}
