import { Button, Paper, Table, VisuallyHidden } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Loaded, type LoadedProps } from './loaded';
import classes from './ui.module.css';

export interface Column<Row> {
  /** Omit for the actions column. */
  header?: string;
  cell: (row: Row) => ReactNode;
  align?: 'end';
  width?: number;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  keyOf: (row: Row, index: number) => string | number;
  columns: Column<Row>[];
  /** The page size of "Show more". */
  step?: number;
}

export function DataTable<Row>({ label, rows, keyOf, columns, step = Infinity }: Props<Row>): ReactNode {
  const [limit, setLimit] = useState(step);
  return (
    <Paper style={{ overflowX: 'auto' }} pos="relative" data-live-list>
      <Table aria-label={label} className={classes.table}>
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ header, align, width }, at) => (
              <Table.Th key={at} data-align={align} w={header ? width : 1}>
                {header ?? <VisuallyHidden>Actions</VisuallyHidden>}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice(0, limit).map((row, index) => (
            <Table.Tr key={keyOf(row, index)}>
              {columns.map(({ header, cell, align }, at) => (
                <Table.Td key={at} data-label={header} data-align={align}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {rows.length > limit && (
        <Button variant="subtle" fullWidth radius={0} onClick={() => setLimit(limit + step)}>
          Show more ({rows.length - limit} left)
        </Button>
      )}
    </Paper>
  );
}

type QueryTableProps<Row> = Omit<Props<Row>, 'rows'> & Omit<LoadedProps<Row[]>, 'children'>;

export function QueryTable<Row>({ from, empty, ...table }: QueryTableProps<Row>): ReactNode {
  return (
    <Loaded<Row[]> from={from} empty={empty}>
      {(rows) => <DataTable {...table} rows={rows} />}
    </Loaded>
  );
}
