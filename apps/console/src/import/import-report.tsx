import { Stack, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { folderOf } from '@muster/file-layout';
import { IconCircleX, IconEqual, IconGitMerge, IconPencil, IconPlayerSkipForward, IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { fieldLabel } from '../agent/field-labels';
import { ConflictView } from '../diff/conflict-view';
import { DiffView } from '../diff/diff-view';
import { DataTable } from '../ui/data-table';
import { NoMatch } from '../ui/empty';
import { count } from '../ui/format';
import { Status, type StatusProps } from '../ui/status';
import { TwoLines } from '../ui/text';
import { Tile, Tiles } from '../ui/tiles';
import { None } from '../ui/time';

type Item = Schemas['ImportItem'];

/** In the order in which they are listed. */
const OUTCOMES: Record<Item['outcome'], StatusProps & { planned: string }> = {
  conflict: { label: 'Conflict', planned: 'Conflict', tone: 'warn', icon: IconGitMerge },
  failed: { label: 'Failed', planned: 'Will fail', tone: 'bad', icon: IconCircleX },
  created: { label: 'Created', planned: 'To create', tone: 'good', icon: IconPlus },
  updated: { label: 'Updated', planned: 'To update', tone: 'info', icon: IconPencil },
  unchanged: { label: 'Unchanged', planned: 'Unchanged', tone: 'quiet', icon: IconEqual },
  skipped: { label: 'Skipped', planned: 'Skipped', tone: 'quiet', icon: IconPlayerSkipForward },
};

const ORDER = Object.keys(OUTCOMES) as Item['outcome'][];

export function ImportReport({ items: all, isDryRun }: { items: Item[]; isDryRun: boolean }): ReactNode {
  const [only, setOnly] = useState<Item['outcome']>();
  const items = all.filter(({ kind }) => kind !== 'companion');
  const statusOf = (outcome: Item['outcome']): StatusProps => ({
    ...OUTCOMES[outcome],
    ...(isDryRun && { label: OUTCOMES[outcome].planned }),
  });
  const rank = ({ outcome, warnings }: Item): number =>
    outcome === 'conflict' ? 0 : outcome === 'failed' ? 1 : warnings.length > 0 ? 2 : 3 + ORDER.indexOf(outcome);
  const rows = items.filter(({ outcome }) => !only || outcome === only).sort((a, b) => rank(a) - rank(b));
  const companionsOf = ({ path, name }: Item): Item[] =>
    all.filter((file) => file.kind === 'companion' && file.name === name && file.path.startsWith(folderOf(path)));
  return (
    <>
      <Tiles>
        {ORDER.slice(0, -1).map((outcome) => (
          <Tile
            key={outcome}
            {...statusOf(outcome)}
            value={items.filter((item) => item.outcome === outcome).length}
            isOn={only === outcome}
            onToggle={() => setOnly(only === outcome ? undefined : outcome)}
          />
        ))}
      </Tiles>
      {rows.length === 0 ? (
        <NoMatch />
      ) : (
        <DataTable
          label="Files"
          rows={rows}
          step={100}
          keyOf={({ path }) => path}
          columns={[
            { header: 'File', cell: ({ name, path }) => <TwoLines below={name && path}>{name ?? path}</TwoLines> },
            { header: 'Kind', cell: ({ kind }) => (kind === 'skill' ? 'Skill' : 'Agent') },
            { header: 'Outcome', cell: ({ outcome }) => <Status {...statusOf(outcome)} /> },
            { header: 'Notes', cell: (item) => <Notes item={item} companions={companionsOf(item)} /> },
          ]}
        />
      )}
    </>
  );
}

function Notes({ item, companions }: { item: Item; companions: Item[] }): ReactNode {
  const { path, error, warnings, diff, conflicts, kept, movedFrom } = item;
  if (error)
    return <Text c="var(--bad)">{error.line === null ? error.message : `Line ${error.line}: ${error.message}`}</Text>;
  const notes = [
    ...warnings,
    ...(movedFrom === null ? [] : [`Moved from ${movedFrom}.`]),
    ...(kept.length > 0 ? [`Stays as changed in Muster: ${kept.map(fieldLabel).join(', ')}.`] : []),
  ];
  if (notes.length + conflicts.length + companions.length === 0 && !diff) return <None />;
  return (
    <Stack gap="xs" miw={diff || conflicts.length > 0 ? 'min(34rem, 60vw)' : undefined}>
      {notes.map((note, at) => (
        <Text key={at}>{note}</Text>
      ))}
      {conflicts.map(({ field, muster, file }, at) => (
        <ConflictView key={at} field={field} left={['In Muster', muster]} right={['In the file', file]} />
      ))}
      {diff && (
        <details>
          <summary>{count(diff.fields.length + diff.sections.length, 'change')}</summary>
          <DiffView diff={diff} />
        </details>
      )}
      {companions.length > 0 && (
        <details>
          <summary>{count(companions.length, 'other file')}</summary>
          {companions.map((file) => (
            <Text key={file.path}>{file.path.slice(folderOf(path).length)}</Text>
          ))}
        </details>
      )}
    </Stack>
  );
}
