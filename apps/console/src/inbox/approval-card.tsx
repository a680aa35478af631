import { Code, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { AgentCard } from '../agents/agent-link';
import { useApiQuery } from '../api/queries';
import { ACTIONS } from '../guardrails/guardrails';
import { RunLink } from '../runs/run-link';
import { useSession } from '../session/session';
import { dateAndTime } from '../ui/format';
import { Notice } from '../ui/notice';
import { DescriptionList } from '../ui/text';
import { Time } from '../ui/time';
import { ReviewCard, type CardProps } from './review-card';

export function ApprovalCard({ request, onDecided }: CardProps<Schemas['ApprovalView']>): ReactNode {
  const { api } = useSession();
  const { id: approvalId, agentId, agentName, runId, push, usedAt } = request;
  const isWaiting = request.status === 'pending';
  const run = useApiQuery('getRun', { id: agentId, runId: runId ?? '' }, { enabled: !!runId && isWaiting }).data;
  return (
    <ReviewCard
      request={request}
      what={`the action of ${agentName}`}
      heading={
        <AgentCard
          id={agentId}
          name={agentName}
          title={
            <>
              Asked <Time at={request.requestedAt} />
            </>
          }
        />
      }
      askedBy={request.requestedBy}
      approve={() => api.approveAction({ approvalId })}
      reject={(body) => api.rejectAction({ approvalId, body })}
      onDecided={onDecided}
    >
      <Text style={{ whiteSpace: 'pre-wrap' }}>{request.summary}</Text>
      {isWaiting && run && run.status !== 'pending' && run.status !== 'running' && (
        <Notice tone="warn">The run that asked for this {run.cancelled ? 'was cancelled' : 'has ended'}.</Notice>
      )}
      <DescriptionList
        items={{
          'Allows it once to': request.actions.map((action) => ACTIONS[action]).join('; '),
          Run: runId && <RunLink agentId={agentId} runId={runId} />,
          Space: request.spaceId,
          Repository: push?.url,
          Expires: usedAt ? null : dateAndTime(request.expiresAt),
          Used: usedAt && dateAndTime(usedAt),
        }}
      />
      {push?.refs.map((update) => (
        <Text key={update.ref}>
          <Code>{update.ref}</Code> {describe(update)}
        </Text>
      ))}
    </ReviewCard>
  );
}

/** Git writes zeros for a ref that does not exist. */
function describe({ from, to }: Schemas['RefUpdate']): string {
  if (/^0+$/.test(to)) return 'is deleted';
  return /^0+$/.test(from)
    ? `is created at ${to.slice(0, 12)}`
    : `moves from ${from.slice(0, 12)} to ${to.slice(0, 12)}`;
}
