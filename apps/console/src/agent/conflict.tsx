import { Button, Group, Radio, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Schemas } from '@muster/client';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { ConflictView } from '../diff/conflict-view';
import { DiffView } from '../diff/diff-view';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { authorOf } from './authors';
import { changesIn, type Agent, type Draft } from './draft';
import { fieldLabel } from './field-labels';

const TYPING_MS = 400;

/** Shows a newer version beside the draft, and lets the user settle each thing that both have changed. */
export function Conflict({ draft, latest }: { draft: Draft; latest: Agent }): ReactNode {
  const version = { id: latest.id, n: latest.version };
  const diff = useApiQuery('diffVersions', { ...version, from: draft.base.version });
  const saved = useApiQuery('getVersion', version).data;
  const [keepCurrent, setKeepCurrent] = useState<string[]>([]);
  const [values] = useDebouncedValue(draft.values, TYPING_MS);
  const body = { ...changesIn({ base: draft.base, values }), baseVersion: draft.base.version, keepCurrent };
  const merge = useApiQuery('mergeDraft', { id: latest.id, body }, { keepPrevious: true, dependsOn: latest.version });
  // Adopting the merge of an earlier draft would lose what was typed since.
  const ready = values === draft.values && !merge.isPlaceholderData && !merge.error ? merge.data : undefined;

  const region = useRef<HTMLElement>(null);
  // Take the focus only after a failed save, never while the user is typing.
  useEffect(() => {
    if (draft.error) region.current?.focus();
  }, [draft.error]);

  return (
    <section ref={region} tabIndex={-1} aria-label="Conflict">
      <Notice
        tone="warn"
        title={`${saved ? authorOf(saved) : 'Someone'} saved version ${latest.version} while you were editing`}
      >
        <Stack gap="sm">
          <Text>What you typed is still here, and is not saved.</Text>
          <details>
            <summary>What has changed since you began</summary>
            <Loaded from={diff}>{(theirs) => <DiffView diff={theirs} />}</Loaded>
          </details>
          {merge.error ? (
            <Text c="var(--bad)">Correct this first: {merge.error.message}</Text>
          ) : (
            <Loaded from={merge}>
              {({ conflicts }) => <Choices conflicts={conflicts} keepCurrent={keepCurrent} onChange={setKeepCurrent} />}
            </Loaded>
          )}
          <Group gap="xs">
            <Button disabled={!ready} onClick={() => ready && draft.adopt(ready)}>
              {keepCurrent.length > 0 ? 'Merge as chosen' : 'Keep my changes'}
            </Button>
            <Button variant="default" onClick={draft.discard}>
              Drop my changes
            </Button>
          </Group>
        </Stack>
      </Notice>
    </section>
  );
}

interface ChoicesProps {
  conflicts: Schemas['Conflict'][];
  keepCurrent: string[];
  onChange: (keepCurrent: string[]) => void;
}

function Choices({ conflicts, keepCurrent, onChange }: ChoicesProps): ReactNode {
  if (conflicts.length === 0) return <Text>Your changes do not conflict with theirs, so both can be kept.</Text>;
  return [...new Set(conflicts.map(({ field }) => field))].map((field) => (
    <Radio.Group
      key={field}
      label={`You both changed ${fieldLabel(field)}`}
      value={keepCurrent.includes(field) ? 'theirs' : 'mine'}
      onChange={(side) =>
        onChange(side === 'theirs' ? [...keepCurrent, field] : keepCurrent.filter((each) => each !== field))
      }
    >
      <Stack gap="xs" mt={4}>
        {conflicts.map(
          (conflict, at) =>
            conflict.field === field && (
              <ConflictView
                key={at}
                field={field}
                left={['Theirs', conflict.current]}
                right={['Yours', conflict.incoming]}
              />
            ),
        )}
        <Group>
          <Radio value="theirs" label="Keep theirs" />
          <Radio value="mine" label="Keep yours" />
        </Group>
      </Stack>
    </Radio.Group>
  ));
}
