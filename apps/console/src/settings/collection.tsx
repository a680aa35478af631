import { Button, Group, Text } from '@mantine/core';
import { IconEye, IconPencil, IconPlus, IconTrash, type Icon } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { Reading } from '../api/reads';
import { Confirm, FormDialog } from '../forms/form-dialog';
import { useCan, type Permission } from '../session/session';
import { DataTable, type Column } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { IconButton } from '../ui/icon-button';
import { Loaded } from '../ui/loaded';
import { Heading } from '../ui/panel';

interface Props<Row, Values> {
  title: string;
  about: string;
  noun: string;
  icon: Icon;
  needs?: Permission;
  from: Reading<Row[]>;
  nameOf: (row: Row) => string;
  columns: Column<Row>[];
  /** What the form starts with: for a row, or for a new one. */
  valuesOf: (row?: Row) => Values;
  fields: (row?: Row) => ReactNode;
  save: (values: Values, row?: Row) => Promise<unknown>;
  remove: (row: Row) => Promise<unknown>;
  /** What follows from removing one. */
  removal: string;
}

/** A list of settings, each of which is added, edited and removed in a dialog. */
export function Collection<Row, Values>(props: Props<Row, Values>): ReactNode {
  const { title, noun, nameOf, needs = 'settings:write' } = props;
  const canWrite = useCan(needs);
  const [editing, setEditing] = useState<{ row?: Row }>();
  const [removing, setRemoving] = useState<Row>();
  const verb = canWrite ? 'Edit' : 'View';
  const add = (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing({})}>
      Add {noun}
    </Button>
  );
  const actions = (row: Row): ReactNode => (
    <Group gap={2} wrap="nowrap">
      <IconButton
        icon={canWrite ? IconPencil : IconEye}
        label={`${verb} ${nameOf(row)}`}
        onClick={() => setEditing({ row })}
      />
      {canWrite && (
        <IconButton icon={IconTrash} label={`Remove ${nameOf(row)}`} onClick={() => setRemoving(row)} />
      )}
    </Group>
  );
  return (
    <>
      <Heading title={title} about={props.about} action={canWrite && add} />
      <Loaded from={props.from} empty={<Empty icon={props.icon} title={`No ${title.toLowerCase()} yet`} />}>
        {(rows) => (
          <DataTable
            label={title}
            rows={rows}
            keyOf={(_, at) => at}
            columns={[...props.columns, { cell: actions }]}
          />
        )}
      </Loaded>
      {editing && (
        <FormDialog
          title={editing.row ? `${verb} ${nameOf(editing.row)}` : `New ${noun}`}
          action={editing.row ? 'Save' : 'Add'}
          size="lg"
          done="Saved"
          readOnly={!canWrite}
          initial={props.valuesOf(editing.row)}
          submit={(values) => props.save(values, editing.row)}
          onClose={() => setEditing(undefined)}
        >
          {props.fields(editing.row)}
        </FormDialog>
      )}
      {removing && (
        <Confirm
          title={`Remove ${nameOf(removing)}?`}
          action="Remove"
          isDestructive
          done="Removed"
          submit={() => props.remove(removing)}
          onClose={() => setRemoving(undefined)}
        >
          <Text>{props.removal}</Text>
        </Confirm>
      )}
    </>
  );
}
