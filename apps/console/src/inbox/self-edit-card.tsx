import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { AgentCard } from '../agents/agent-link';
import { DiffView } from '../diff/diff-view';
import { useSession } from '../session/session';
import { Notice, Warnings } from '../ui/notice';
import { Time } from '../ui/time';
import { ReviewCard, type CardProps } from './review-card';

export function SelfEditCard({ request, onDecided }: CardProps<Schemas['ProposalView']>): ReactNode {
  const { api } = useSession();
  const { id: pid, agentId: id, agentName, proposedBy, proposedAt, baseVersion } = request;
  const isStale = request.status === 'pending' && request.isStale;
  const by = proposedBy.id === id ? '' : ` by ${proposedBy.name}`;
  return (
    <ReviewCard
      request={request}
      what={`the edit of ${agentName}`}
      heading={
        <AgentCard
          id={id}
          name={agentName}
          title={
            <>
              Proposed{by} <Time at={proposedAt} />, on version {baseVersion}
            </>
          }
        />
      }
      askedBy={proposedBy}
      approve={isStale ? undefined : () => api.approveSelfEdit({ id, pid })}
      reject={(body) => api.rejectSelfEdit({ id, pid, body })}
      onDecided={onDecided}
    >
      <Text style={{ whiteSpace: 'pre-wrap' }}>
        <b>Reason:</b> {request.reason}
      </Text>
      {isStale && <Notice tone="warn">What this touches has changed since, so it can only be rejected.</Notice>}
      <Warnings of={request} />
      <DiffView diff={request.diff} />
    </ReviewCard>
  );
}
