import { Stack, Text, Title } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { AgentLink } from '../agents/agent-link';
import { RunState } from '../agents/states';
import { useApiQuery } from '../api/queries';
import { dateAndTime, money } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { PageHeader } from '../ui/page-header';
import { Panel } from '../ui/panel';
import { DescriptionList, Preformatted } from '../ui/text';
import { RunActions } from './run-actions';
import { RunLink } from './run-link';

type Props = { run: Schemas['RunView'] };

export function RunPage(): ReactNode {
  const { id = '', runId = '' } = useParams();
  return (
    <Loaded from={useApiQuery('getRun', { id, runId })}>
      {(run) => (
        <>
          <PageHeader title={`Run ${run.id}`} badges={<RunState {...run} />}>
            <RunActions run={run} />
          </PageHeader>
          <Outcome run={run} />
          <Details run={run} />
          <Prompt run={run} />
        </>
      )}
    </Loaded>
  );
}

function Outcome({ run: { error, endedByWatchdog, liveState, cancelled, correction } }: Props): ReactNode {
  const hasFailed = liveState === 'failed';
  const title = !hasFailed
    ? 'An earlier report had this error'
    : endedByWatchdog
      ? 'The watchdog ended this run'
      : 'The run failed';
  return (
    <>
      {cancelled && (
        <Notice tone="quiet" title={`${cancelled.by.name} cancelled this run on ${dateAndTime(cancelled.at)}`}>
          {cancelled.reason}
        </Notice>
      )}
      {(error ?? hasFailed) && (
        <Notice tone={hasFailed ? 'bad' : 'quiet'} title={title}>
          {error && <Preformatted>{error}</Preformatted>}
        </Notice>
      )}
      {correction && (
        <Notice tone="info" title={`Its cost was corrected from ${money(correction.previousCostCents)}`}>
          {correction.reason}
        </Notice>
      )}
    </>
  );
}

function Details({ run }: Props): ReactNode {
  const { child, handoffFrom } = run;
  const pairs = (values: object): string | null =>
    Object.entries(values)
      .map((pair) => pair.join(': '))
      .join(', ') || null;
  return (
    <Panel title="Details">
      <DescriptionList
        items={{
          Agent: <AgentLink id={run.agentId} />,
          'Agent version': run.version,
          Label: run.label && `${run.label}${run.isCanary ? ' (its canary)' : ''}`,
          Model: run.modelId,
          Liveness: run.liveness,
          Cost: money(run.costCents),
          'Input tokens': run.inputTokens.toLocaleString('en'),
          'Output tokens': run.outputTokens.toLocaleString('en'),
          'Unpriced tokens': run.unpricedTokens > 0 ? run.unpricedTokens.toLocaleString('en') : null,
          Created: dateAndTime(run.createdAt),
          Started: run.startedAt && dateAndTime(run.startedAt),
          Finished: run.finishedAt && dateAndTime(run.finishedAt),
          'Last heard from': dateAndTime(run.lastSeenAt),
          Space: run.spaceId,
          Parent: child?.parent && <RunLink {...child.parent} />,
          Deadline: child && dateAndTime(child.deadline),
          'Handed off from': handoffFrom && <RunLink {...handoffFrom} />,
          Tags: pairs(run.tags),
          Scores: pairs(run.scores),
          Trace: run.traceparent?.split('-')[1],
        }}
      />
    </Panel>
  );
}

function Prompt({ run }: Props): ReactNode {
  return (
    <Panel title="Prompt" about="What this run was given.">
      <Loaded from={useApiQuery('getRunPrompt', { id: run.agentId, runId: run.id })}>
        {({ prefix, context }) => (
          <>
            {context !== null && (
              <Stack gap={4}>
                <Title order={3}>Context of its dispatch</Title>
                <Preformatted>{context}</Preformatted>
              </Stack>
            )}
            <Stack gap={4}>
              <Title order={3}>Prefix</Title>
              {prefix === null ? (
                <Text c="dimmed">The run has not reported a prompt that Muster knows.</Text>
              ) : (
                <Preformatted>{prefix}</Preformatted>
              )}
            </Stack>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
