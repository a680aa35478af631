import type { ReactNode } from 'react';
import { fieldLabel } from '../agent/field-labels';
import { ValueChange } from './value-change';

type Side = [heading: string, value: unknown];

export function ConflictView({ field, left, right }: { field: string; left: Side; right: Side }): ReactNode {
  const headingOf = ([heading, value]: Side): string => ((value ?? null) === null ? `${heading}: removed` : heading);
  return (
    <ValueChange
      field={field}
      title={fieldLabel(field)}
      note="changed on both sides"
      headings={[headingOf(left), headingOf(right)]}
      before={left[1]}
      after={right[1]}
    />
  );
}
