import type { CallOptions } from '@muster/client';
import { useState, type ReactNode } from 'react';
import { ConflictView } from '../diff/conflict-view';
import { FormDialog } from '../forms/form-dialog';
import { deepEqual } from '../forms/paths';
import { rebase, type Conflict } from './rebase';

interface Props<Row, Values, Result> {
  title: string;
  /** As it is when the dialog opens. */
  row: Row;
  valuesOf: (row: Row) => Values;
  /** Undefined if someone has removed it. */
  readLatest: () => Promise<Row | undefined>;
  save: (values: Values, row: Row, options: CallOptions) => Promise<Result>;
  done?: string | ((result: Result) => string);
  readOnly?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A save replaces the whole setting, so this first merges the user's changes into the latest one. */
export function EditDialog<Row extends { version: number }, Values, Result>(
  props: Props<Row, Values, Result>,
): ReactNode {
  const { title, valuesOf, done = 'Saved', readOnly, onClose } = props;
  const [initial] = useState(() => valuesOf(props.row));
  const [shown, setShown] = useState<Conflict[]>([]);

  async function submit(typed: Values): Promise<Result> {
    const latest = await props.readLatest();
    if (!latest) throw new Error('Not saved: someone removed this while you were editing.');
    const { values, conflicts } = rebase(initial, typed, valuesOf(latest));
    const wasShown = ({ path, theirs }: Conflict): boolean =>
      shown.some((each) => each.path === path && deepEqual(each.theirs, theirs));
    if (conflicts.every(wasShown)) return props.save(values, latest, { ifMatch: latest.version });
    setShown(conflicts);
    throw new Error(
      'Not saved: someone changed the same thing while you were editing. Save again to replace theirs with yours.',
    );
  }

  return (
    <FormDialog
      title={title}
      action="Save"
      size="lg"
      done={done}
      readOnly={readOnly}
      initial={initial}
      submit={submit}
      onClose={onClose}
    >
      {props.children}
      {shown.map(({ path, mine, theirs }) => (
        <ConflictView key={path} field={path} left={['Theirs', theirs]} right={['Yours', mine]} />
      ))}
    </FormDialog>
  );
}
