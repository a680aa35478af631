import { Button, Group, Stack, Text } from '@mantine/core';
import { useEffect, useRef, type ReactNode } from 'react';
import { useRead } from '../api/reads';
import { DiffView } from '../diff/diff-view';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import type { Agent, Draft } from './draft';
import { fieldLabel } from './field-labels';
import { rebase } from './rebase';

export function Conflict({ draft, latest }: { draft: Draft; latest: Agent }): ReactNode {
  const version = { id: latest.id, n: latest.version };
  const diff = useRead('diffVersions', { ...version, from: draft.base.version });
  const author = useRead('getVersion', version).data?.author.name ?? 'Someone';
  const { clashes } = rebase(draft.base, draft.values, latest);
  const region = useRef<HTMLElement>(null);
  // Only a refused save takes the focus. News that arrives during typing must not.
  useEffect(() => {
    if (draft.error) region.current?.focus();
  }, [draft.error]);

  return (
    <section ref={region} tabIndex={-1} aria-label="Conflict">
      <Notice tone="warn" title={`${author} saved version ${latest.version} while you were editing`}>
        <Stack gap="sm">
          <Text>What you typed is still here, and is not saved. This has changed since you began:</Text>
          <Loaded from={diff}>{(theirs) => <DiffView diff={theirs} />}</Loaded>
          <Text>
            {clashes.length > 0
              ? `You both changed ${clashes.map(fieldLabel).join(', ')}. If you keep your changes, yours replace theirs there.`
              : 'You changed different things, so both can be kept.'}
          </Text>
          <Group gap="xs">
            <Button onClick={draft.catchUp}>Keep my changes</Button>
            <Button variant="default" onClick={draft.discard}>
              Drop my changes
            </Button>
          </Group>
        </Stack>
      </Notice>
    </section>
  );
}
