import { Group, Text } from '@mantine/core';
import type { CallOptions, Input } from '@muster/client';
import { IconEye, IconPencil, IconPlus, IconTrash, type Icon } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { AgentList } from '../agents/agent-list';
import type { QueryResult } from '../api/queries';
import { ConfirmDialog, FormDialogButton } from '../forms/form-dialog';
import { useCan, type Permission } from '../session/session';
import { QueryTable, type Column } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { IconButton } from '../ui/icon-button';
import { Heading } from '../ui/panel';
import { EditDialog } from './edit-dialog';

interface Props<Row, Values> {
  title: string;
  about: string;
  noun: string;
  icon: Icon;
  permission?: Permission;
  from: QueryResult<Row[]>;
  idOf: (row: Row) => string;
  nameOf: (row: Row) => string;
  columns: Column<Row>[];
  /** The form's initial values, for an existing row or a new one. */
  valuesOf: (row?: Row) => Values;
  children: ReactNode | ((row?: Row) => ReactNode);
  save: (values: Values, row?: Row, options?: CallOptions) => Promise<unknown>;
  remove: (row: Row) => Promise<unknown>;
  removeWarning: string | ((row: Row) => string);
  /** Finds the agents that a removal affects. */
  usersOf?: (row: Row) => Input<'listAgents'>;
}

export function SettingsList<Row extends { version: number }, Values>(props: Props<Row, Values>): ReactNode {
  const {
    title,
    noun,
    idOf,
    nameOf,
    valuesOf,
    children,
    removeWarning,
    usersOf,
    permission = 'settings:write',
  } = props;
  const canWrite = useCan(permission);
  const [editing, setEditing] = useState<Row>();
  const [removing, setRemoving] = useState<Row>();
  const verb = canWrite ? 'Edit' : 'View';
  const fields = (row?: Row): ReactNode => (typeof children === 'function' ? children(row) : children);

  async function latestOf(row: Row): Promise<Row | undefined> {
    const { data, error } = await props.from.refetch();
    if (error) throw error;
    return data?.find((each) => idOf(each) === idOf(row));
  }

  const add = (
    <FormDialogButton
      button={{ label: `Add ${noun}`, leftSection: <IconPlus size={16} /> }}
      title={`New ${noun}`}
      action="Add"
      size="lg"
      done="Saved"
      initial={valuesOf()}
      submit={(values) => props.save(values)}
    >
      {fields()}
    </FormDialogButton>
  );
  const actions = (row: Row): ReactNode => (
    <Group gap={2} wrap="nowrap">
      <IconButton
        icon={canWrite ? IconPencil : IconEye}
        label={`${verb} ${nameOf(row)}`}
        onClick={() => setEditing(row)}
      />
      {canWrite && <IconButton icon={IconTrash} label={`Remove ${nameOf(row)}`} onClick={() => setRemoving(row)} />}
    </Group>
  );
  return (
    <>
      <Heading title={title} about={props.about} action={canWrite && add} />
      <QueryTable
        label={title}
        from={props.from}
        empty={<Empty icon={props.icon} title={`No ${title.toLowerCase()} yet`} />}
        keyOf={idOf}
        columns={[...props.columns, { cell: actions }]}
      />
      {editing && (
        <EditDialog
          title={`${verb} ${nameOf(editing)}`}
          row={editing}
          valuesOf={valuesOf}
          readLatest={() => latestOf(editing)}
          save={props.save}
          readOnly={!canWrite}
          onClose={() => setEditing(undefined)}
        >
          {fields(editing)}
        </EditDialog>
      )}
      {removing && canWrite && (
        <ConfirmDialog
          title={`Remove ${nameOf(removing)}?`}
          action="Remove"
          isDestructive
          done="Removed"
          submit={() => props.remove(removing)}
          onClose={() => setRemoving(undefined)}
        >
          <Text>{typeof removeWarning === 'string' ? removeWarning : removeWarning(removing)}</Text>
          {usersOf && (
            <AgentList filter={usersOf(removing)} lead="It is used by" none="No agent that you can see names it." />
          )}
        </ConfirmDialog>
      )}
    </>
  );
}
