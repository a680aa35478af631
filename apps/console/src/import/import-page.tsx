import { Button, Checkbox, Group, Loader, Radio, Text, TextInput } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useApiMutation } from '../api/mutations';
import { messageOf } from '../api/query-client';
import { useCan, useSession } from '../session/session';
import { count } from '../ui/format';
import { Notice } from '../ui/notice';
import { PageHeader } from '../ui/page-header';
import { DropZone } from './drop-zone';
import { ImportReport } from './import-report';
import { readBatch, type Batch } from './selected-files';

type Item = Schemas['ImportItem'];

type Side = Schemas['ImportFields']['prefer'];

const countChanges = (items: Item[]): number =>
  items.filter(
    ({ kind, outcome, conflicts }) =>
      kind !== 'companion' &&
      (outcome === 'created' || outcome === 'updated' || (outcome === 'unchanged' && conflicts.length > 0)),
  ).length;

export function ImportPage(): ReactNode {
  const { api } = useSession();
  const [allowCapRaise, setAllowCapRaise] = useState(false);
  const [namedSource, setNamedSource] = useState('');
  const isAdmin = useCan('settings:write');

  async function send({ files, folder }: Batch, prefer: Side, dryRun: boolean): Promise<Item[]> {
    const source = namedSource.trim() || (folder && `upload:${folder}`);
    return (await api.importAgents({ body: { files, source, prefer, dryRun, allowCapRaise } })).items;
  }

  const preview = useMutation({
    async mutationFn({ reading, prefer }: { reading: Batch | Promise<Batch>; prefer?: Side }) {
      const batch = await reading;
      return { batch, prefer, items: await send(batch, prefer, true) };
    },
  });
  const importing = useApiMutation(({ batch, prefer }: { batch: Batch; prefer: Side }) => send(batch, prefer, false));
  const error = preview.error ?? importing.error;
  const plan = preview.data;

  function restart(): void {
    preview.reset();
    importing.reset();
  }

  return (
    <>
      <PageHeader title="Import" about="Agents as Markdown with frontmatter, and SKILL.md files for the library.">
        {plan && (
          <Button variant="default" disabled={importing.isPending} onClick={restart}>
            {importing.data ? 'Import more' : 'Cancel'}
          </Button>
        )}
        {plan && !importing.data && (
          <Button
            disabled={countChanges(plan.items) === 0}
            loading={importing.isPending}
            onClick={() => importing.mutate(plan)}
          >
            Import {count(countChanges(plan.items), 'file')}
          </Button>
        )}
      </PageHeader>
      {error && <Notice tone="bad">{messageOf(error)}</Notice>}
      {preview.isPending && (
        <Group role="status" justify="center" py={80}>
          <Loader size="sm" /> Trying the files out…
        </Group>
      )}
      {!plan && !preview.isPending && (
        <>
          <DropZone onChoose={(chosen) => preview.mutate({ reading: chosen.then(readBatch) })} />
          <TextInput
            label="Source"
            description="Files replace only what came from the same source. Left empty, it is the folder's name."
            placeholder="github.com/acme/agents"
            maw={480}
            value={namedSource}
            onChange={({ target }) => setNamedSource(target.value)}
          />
        </>
      )}
      {!plan && !preview.isPending && isAdmin && (
        <Checkbox
          label="Allow the files to raise or remove spending caps"
          checked={allowCapRaise}
          onChange={({ target }) => setAllowCapRaise(target.checked)}
        />
      )}
      {plan && (
        <>
          {importing.data ? (
            <Notice tone="good">Imported {count(countChanges(importing.data), 'file')}.</Notice>
          ) : (
            <Notice tone="info">This is a dry run. Nothing has been changed.</Notice>
          )}
          {plan.batch.skipped.length > 0 && <Text c="dimmed">Left out: {plan.batch.skipped.join('; ')}.</Text>}
          {!importing.data && plan.items.some(({ conflicts }) => conflicts.length > 0) && (
            <Radio.Group
              label="Where a file and Muster have both changed the same thing"
              value={plan.prefer ?? ''}
              onChange={(side) => preview.mutate({ reading: plan.batch, prefer: side || undefined })}
            >
              <Group mt="xs">
                <Radio value="" label="Leave that file out" />
                <Radio value="file" label="The file wins" />
                <Radio value="muster" label="Muster wins" />
              </Group>
            </Radio.Group>
          )}
          <ImportReport items={importing.data ?? plan.items} isDryRun={!importing.data} />
        </>
      )}
    </>
  );
}
