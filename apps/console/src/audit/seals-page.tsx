import { Button, Code, FileButton, Group, List } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconCertificate, IconDownload, IconKey, IconLink, IconShieldCheck } from '@tabler/icons-react';
import { useRef, type ReactNode } from 'react';
import { jsonBlob, useDownload } from '../api/downloads';
import { useAction, useApiMutation } from '../api/mutations';
import { usePagedList } from '../api/queries';
import { messageOf } from '../api/query-client';
import { useSession } from '../session/session';
import { QueryTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { readUtf8 } from '../ui/file-text';
import { count, dateAndTime } from '../ui/format';
import { IconButton } from '../ui/icon-button';
import { Notice } from '../ui/notice';
import { PageHeader } from '../ui/page-header';
import { Panel } from '../ui/panel';
import { TwoLines } from '../ui/text';
import { EvidenceButton } from './evidence-dialog';

export function SealsPage(): ReactNode {
  const { api } = useSession();
  const seals = usePagedList('listSeals', {});
  const seal = useAction(() => api.issueSeal(), 'History sealed');
  const download = useDownload();
  const downloadJson = (name: string, read: () => Promise<unknown>) => () =>
    download.run({ name, load: () => read().then(jsonBlob) });
  const newest = seals.data?.[0];
  const empty = (
    <Empty icon={IconCertificate} title="No seals yet">
      Seal the history, and keep the seal where Muster's operators cannot reach it.
    </Empty>
  );
  return (
    <>
      <PageHeader
        title="Seals"
        about="A seal signs the history as it stands, so that any later change to it shows. Muster makes one an hour after a change."
      >
        <EvidenceButton />
        <Button
          onClick={downloadJson('keys.json', () => api.listSealKeys())}
          variant="default"
          leftSection={<IconKey size={16} />}
        >
          Public keys
        </Button>
        <Button leftSection={<IconCertificate size={16} />} loading={seal.isPending} onClick={() => seal.run()}>
          Seal now
        </Button>
      </PageHeader>
      <VerifyPanel />
      <QueryTable
        label="Seals"
        from={seals}
        empty={empty}
        keyOf={({ id }) => id}
        columns={[
          {
            header: 'Sealed',
            cell: ({ id, time }) => <TwoLines below={id}>{dateAndTime(time)}</TwoLines>,
          },
          { header: 'Covers', cell: ({ events }) => count(events, 'event') },
          { header: 'Key', cell: ({ keyId }) => <Code>{keyId}</Code> },
          {
            cell: ({ id, root }) => (
              <Group gap={2} wrap="nowrap" justify="end">
                {root && newest && id !== newest.id && (
                  <IconButton
                    icon={IconLink}
                    label="Download the proof that the newest seal extends this one"
                    onClick={downloadJson(`extends-${id}.json`, () => api.proveExtension({ from: id, to: newest.id }))}
                  />
                )}
                <IconButton
                  icon={IconDownload}
                  label="Download the seal"
                  onClick={downloadJson(`seal-${id}.json`, () => api.getSeal({ sealId: id }))}
                />
              </Group>
            ),
          },
        ]}
      />
    </>
  );
}

async function readSeal(file: File): Promise<Schemas['Seal']> {
  const text = await readUtf8(file);
  let seal: Partial<Schemas['Seal']> | null;
  try {
    seal = JSON.parse(text) as typeof seal;
  } catch (cause) {
    throw new Error(`${file.name} is not a seal: it is not JSON.`, { cause });
  }
  if (!seal?.signature) throw new Error(`${file.name} is not a seal. Choose a file that “Download the seal” gave you.`);
  return seal as Schemas['Seal'];
}

function VerifyPanel(): ReactNode {
  const { api } = useSession();
  const verify = useApiMutation(async (file: File | null) =>
    api.verifyHistory({ body: file ? { seal: await readSeal(file) } : {} }),
  );
  const resetFile = useRef<() => void>(null);

  function verifyWith(file: File | null): void {
    if (file) verify.mutate(file);
    resetFile.current?.();
  }

  const actions = (
    <Group gap="xs">
      <FileButton accept=".json" resetRef={resetFile} onChange={verifyWith}>
        {(props) => (
          <Button variant="default" {...props}>
            Verify with my seal
          </Button>
        )}
      </FileButton>
      <Button
        variant="default"
        leftSection={<IconShieldCheck size={16} />}
        loading={verify.isPending}
        onClick={() => verify.mutate(null)}
      >
        Verify now
      </Button>
    </Group>
  );
  return (
    <Panel
      title="Verify the history"
      about="Checks every hash in the event log, against the newest seal or one that you kept."
      action={actions}
    >
      {verify.error && <Notice tone="bad">{messageOf(verify.error)}</Notice>}
      {verify.data && <VerificationResult {...verify.data} />}
    </Panel>
  );
}

function VerificationResult({ ok, events, streams, seal, faults, redactions }: Schemas['Verification']): ReactNode {
  return (
    <Notice tone={ok ? 'good' : 'bad'} title={ok ? 'The history is intact' : 'The check found faults'}>
      Checked {count(events, 'event')} in {count(streams, 'stream')}.{' '}
      {seal
        ? `The seal of ${dateAndTime(seal.time)} covers ${count(seal.events, 'event')}.`
        : 'With no seal, a stream that was cut short or written anew would not show.'}
      <List size="sm">
        {redactions.map(({ id, by, reason, eventIds }) => (
          <List.Item key={id}>
            {by} redacted {count(eventIds.length, 'event')}: {reason}
          </List.Item>
        ))}
        {faults.map(({ code, message }, at) => (
          <List.Item key={at}>
            <b>{code}:</b> {message}
          </List.Item>
        ))}
      </List>
    </Notice>
  );
}
