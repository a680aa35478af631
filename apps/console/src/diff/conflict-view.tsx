import type { ReactNode } from 'react';
import { fieldLabel } from '../agent/field-labels';
import { Change } from './diff-view';
import { diffValues } from './side-by-side';

interface Props {
  field: string;
  /** The two sides, each with its heading. */
  left: [heading: string, value: unknown];
  right: [heading: string, value: unknown];
}

export function ConflictView({ field, left, right }: Props): ReactNode {
  return (
    <Change
      title={fieldLabel(field)}
      note="changed on both sides"
      headings={[left[0], right[0]]}
      hunks={[diffValues(left[1], right[1])]}
    />
  );
}
