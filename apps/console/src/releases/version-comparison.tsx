import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { usePagedList } from '../api/queries';
import { QueryTable } from '../ui/data-table';
import { SelectFilter } from '../ui/filters';
import { duration, percent, roughMoney } from '../ui/format';
import { Heading } from '../ui/panel';
import { None } from '../ui/time';
import { useParam } from '../ui/url-state';

export function VersionComparison({ id, labels }: { id: string; labels: Schemas['Label'][] }): ReactNode {
  const [label] = useParam('label');
  const choices = Object.fromEntries(labels.map((each) => [each.label, each.label]));
  return (
    <>
      <Heading
        title="Versions compared"
        about="By their runs. A cancelled run is neither a success nor a failure."
        action={<SelectFilter param="label" label="Runs of this label" any="All runs" choices={choices} />}
      />
      <QueryTable<Schemas['VersionStats']>
        label="Versions compared"
        from={usePagedList('listVersionStats', { id, label })}
        empty={<Text c="dimmed">There are no runs to compare.</Text>}
        keyOf={({ version }) => version ?? 0}
        columns={[
          {
            header: 'Version',
            cell: ({ version }) => <Text fw={600}>{version ? `Version ${version}` : 'Not reported'}</Text>,
          },
          { header: 'Runs', cell: ({ runs }) => runs.toLocaleString('en'), align: 'end' },
          {
            header: 'Failed',
            cell: ({ failureRate, failures }) =>
              failureRate === null ? <None /> : `${failures} (${percent(failureRate)})`,
            align: 'end',
          },
          {
            header: 'Average cost',
            cell: ({ averageCostCents: cents }) => (cents === null ? <None /> : roughMoney(cents)),
            align: 'end',
          },
          {
            header: 'Average time',
            cell: ({ averageDurationMs: ms }) => (ms === null ? <None /> : duration(ms)),
            align: 'end',
          },
          {
            header: 'Scores',
            cell: ({ scores }) =>
              Object.entries(scores)
                .map(([name, { average }]) => `${name} ${Number(average.toPrecision(3))}`)
                .join(', ') || <None />,
          },
        ]}
      />
    </>
  );
}
