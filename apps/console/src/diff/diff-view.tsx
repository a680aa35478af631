import { Stack, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { fieldLabel } from '../agent/field-labels';
import { Change } from './change';
import { ValueChange } from './value-change';

export function DiffView({ diff: { fields, sections } }: { diff: Schemas['Diff'] }): ReactNode {
  if (fields.length + sections.length === 0) return <Text c="dimmed">There is no difference.</Text>;
  return (
    <Stack gap="sm">
      {fields.map(({ field, change, before, after, hunks }) => {
        const heading = { title: fieldLabel(field), note: change };
        return hunks ? (
          <Change key={field} {...heading} hunks={hunks} />
        ) : (
          <ValueChange key={field} {...heading} field={field} before={before} after={after} />
        );
      })}
      {sections.map((section) => (
        <Change
          key={section.name}
          title={`Section: ${section.name}`}
          note={sectionNote(section)}
          hunks={section.hunks}
        />
      ))}
    </Stack>
  );
}

function sectionNote({ change, moved, fromPosition, toPosition }: Schemas['SectionChange']): string {
  if (!moved) return change;
  const move = `moved from place ${Number(fromPosition) + 1} to ${Number(toPosition) + 1}`;
  return change === 'moved' ? move : `${change}, and ${move}`;
}
