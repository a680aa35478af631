import { Stack, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { fieldLabel } from '../agent/field-labels';
import { useAllAgents } from '../agents/agent-link';
import classes from './diff.module.css';
import { diffValues, rowsOf, type Line } from './side-by-side';

export function DiffView({ diff: { fields, sections } }: { diff: Schemas['Diff'] }): ReactNode {
  const agents = useAllAgents();
  const nameOf = (id: unknown): unknown => agents.find((agent) => agent.id === id)?.name ?? id;
  if (fields.length + sections.length === 0) return <Text c="dimmed">There is no difference.</Text>;
  return (
    <Stack gap="sm">
      {fields.map(({ field, change, before, after, hunks }) => (
        <Change
          key={field}
          title={fieldLabel(field)}
          note={change}
          hunks={
            hunks ?? [field === 'reportsTo' ? diffValues(nameOf(before), nameOf(after)) : diffValues(before, after)]
          }
        />
      ))}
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

interface ChangeProps {
  title: string;
  note?: string;
  headings?: [left: string, right: string];
  hunks: Schemas['Hunk'][];
}

export function Change({ title, note, headings = ['Before', 'After'], hunks }: ChangeProps): ReactNode {
  return (
    <figure className={classes.change}>
      <figcaption>
        <strong>{title}</strong> <span>{note}</span>
      </figcaption>
      {hunks.length > 0 && (
        <div className={classes.headings}>
          <span>− {headings[0]}</span>
          <span>+ {headings[1]}</span>
        </div>
      )}
      {hunks.map((hunk, at) => (
        <div key={at} className={classes.hunk}>
          {rowsOf(hunk).flatMap(([before, after], row) => [
            <Side key={`-${row}`} line={before} as="del" />,
            <Side key={`+${row}`} line={after} as="ins" />,
          ])}
        </div>
      ))}
    </figure>
  );
}

function Side({ line, as: Mark }: { line: Line | undefined; as: 'del' | 'ins' }): ReactNode {
  if (!line) return <div />;
  const Tag = line.isChanged ? Mark : 'div';
  return (
    <Tag data-line={line.number} data-side={Mark}>
      <span>{line.text}</span>
    </Tag>
  );
}
