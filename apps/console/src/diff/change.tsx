import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import classes from './diff.module.css';
import { rowsOf, type Line } from './side-by-side';

export interface ChangeProps {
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
