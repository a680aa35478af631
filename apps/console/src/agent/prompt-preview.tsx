import { Group, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconBolt, IconRefresh } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { useAsOf } from '../past/as-of';
import { count } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Panel } from '../ui/panel';
import { Status } from '../ui/status';
import { Preformatted } from '../ui/text';
import classes from './agent.module.css';
import type { Agent } from './draft';

export function PromptPreview({ agent: { id, version }, hasDraft }: { agent: Agent; hasDraft: boolean }): ReactNode {
  const [asOf] = useAsOf();
  const present = useApiQuery('getPrompt', { id, version }, { enabled: !asOf, keepPrevious: true });
  const past = useApiQuery('getPastPrefix', { id, asOf: asOf ?? '' }, { enabled: !!asOf });
  return (
    <Panel
      title="Prompt"
      about={`What a runtime ${asOf ? 'got' : 'gets'} for version ${version}.${hasDraft ? ' Save to see your changes in it.' : ''}`}
    >
      <Loaded<Schemas['PastPrefix'] & { suffix?: string }> from={asOf ? past : present}>
        {({ prefix, prefixHash, suffix, truncation }) => (
          <>
            {truncation && (
              <Notice tone="warn">
                The profile was cut from {count(truncation.originalChars, 'character')} to{' '}
                {truncation.keptChars.toLocaleString('en')}. The runtime policy sets this limit.
              </Notice>
            )}
            <div className={classes.prompt} tabIndex={0} role="group" aria-label="Text of the prompt">
              <div role="group" aria-label="Cacheable prefix">
                <Group gap="xs">
                  <Status label="Cacheable prefix" tone="info" icon={IconBolt} />
                  <Text size="xs" c="dimmed" title={`SHA-256 ${prefixHash}`}>
                    {count(Array.from(prefix).length, 'character')} · {prefixHash.slice(0, 8)}
                  </Text>
                </Group>
                <Preformatted>{prefix}</Preformatted>
              </div>
              {suffix && (
                <div role="group" aria-label="Suffix">
                  <div>
                    <Status label="Changes between runs" tone="quiet" icon={IconRefresh} />
                  </div>
                  <Preformatted>{suffix}</Preformatted>
                </div>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
