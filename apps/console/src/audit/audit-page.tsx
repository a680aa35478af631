import { Button, Group, Menu, Pill, Switch, TagsInput } from '@mantine/core';
import { EVENT_TYPES, type Input } from '@muster/client';
import { IconChevronDown, IconDownload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { AgentFilter } from '../agents/agent-select';
import { useDownload, useFetchBlob } from '../api/downloads';
import { useFullList, usePagedList } from '../api/queries';
import { useSession } from '../session/session';
import { NoMatch } from '../ui/empty';
import { PeriodFilter, SelectFilter } from '../ui/filters';
import { Loaded } from '../ui/loaded';
import { PageHeader } from '../ui/page-header';
import { useSetParams } from '../ui/url-state';
import { Timeline } from './timeline';

type Filter = Omit<Input<'exportAudit'>, 'format'>;

export function AuditPage(): ReactNode {
  const { workspace } = useSession();
  const [params] = useSearchParams();
  const setParams = useSetParams();
  const { agentId, actor, from, to, correlationId, type, runs }: Partial<Record<string, string>> =
    Object.fromEntries(params);
  // Hide run reports by default, as they outnumber the rest.
  const excludeType = (runs ?? type) ? undefined : ['RunLogged'];
  const filter: Filter = { agentId, actor, from, to, correlationId, type: type?.split(','), excludeType };
  const entries = usePagedList('listAudit', filter);

  const seen = entries.data ?? [];
  const members = useFullList('listMembers', { ws: workspace.id }).data ?? [];
  const actors = Object.fromEntries([
    ...members.flatMap(({ subject }) => (subject.startsWith('group:') ? [] : [[subject, subject] as const])),
    ...seen.map(({ actor: { kind, id, name } }) => [id, kind === 'system' ? `${name} (${id})` : name] as const),
  ]);
  return (
    <>
      <PageHeader title="Audit" about="Everything that has happened here, newest first.">
        <ExportMenu filter={filter} />
      </PageHeader>
      <Group gap="xs" align="end">
        <AgentFilter param="agentId" showsLabel />
        <SelectFilter param="actor" label="Actor" any="Anyone" choices={actors} showsLabel />
        <TagsInput
          label="Event types"
          placeholder={type ? undefined : 'Any type'}
          flex="1 1 12rem"
          data={EVENT_TYPES.audit.toSorted()}
          value={filter.type ?? []}
          onChange={(types) => setParams({ type: types.join(',') })}
        />
        <PeriodFilter />
      </Group>
      <Group>
        <Switch
          label="Show run reports"
          checked={!!runs}
          disabled={!!type}
          onChange={({ target }) => setParams({ runs: target.checked ? 'shown' : null })}
        />
        {correlationId && <Pill>Request {correlationId}</Pill>}
        {params.size > 0 && (
          <Button
            variant="subtle"
            size="compact-sm"
            onClick={() => setParams(Object.fromEntries(Array.from(params.keys(), (name) => [name, null])))}
          >
            Clear filters
          </Button>
        )}
      </Group>
      <Loaded from={entries} empty={<NoMatch />}>
        {(all) => <Timeline entries={all} />}
      </Loaded>
    </>
  );
}

function ExportMenu({ filter }: { filter: Filter }): ReactNode {
  const [{ workspace }, download, fetchBlob] = [useSession(), useDownload(), useFetchBlob()];
  const item = (label: string, name: string, query: Input<'exportAudit'>): ReactNode => (
    <Menu.Item
      onClick={() => download.run({ name: `${workspace.id}-${name}`, load: () => fetchBlob('audit/export', query) })}
    >
      {label}
    </Menu.Item>
  );
  return (
    <Menu>
      <Menu.Target>
        <Button
          variant="default"
          loading={download.isPending}
          leftSection={<IconDownload size={16} />}
          rightSection={<IconChevronDown size={14} />}
        >
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {item('These entries as CSV', 'filtered-history.csv', { ...filter, format: 'csv' })}
        {item('Whole history as CSV', 'history.csv', { format: 'csv' })}
        {item('Whole history as NDJSON, to verify or replay', 'history.ndjson', { format: 'ndjson' })}
      </Menu.Dropdown>
    </Menu>
  );
}
