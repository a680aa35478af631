import { Stack, Text, Title } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { AgentCard } from '../agents/agent-link';
import { Change } from '../diff/change';
import { DiffView } from '../diff/diff-view';
import { describeServed } from '../releases/shown-label';
import { useSession } from '../session/session';
import { TwoLines } from '../ui/text';
import { Time } from '../ui/time';
import { ReviewCard, type CardProps } from './review-card';

type Release = Schemas['ReleaseRequestView'];

export function ReleaseCard({ request, onDecided }: CardProps<Release>): ReactNode {
  const { api } = useSession();
  const { id: requestId, agentId, agentName, label, requestedBy, message, diff, canaryDiff } = request;
  const asked = (
    <>
      Asked by {requestedBy.name} <Time at={request.requestedAt} />
    </>
  );
  return (
    <ReviewCard
      request={request}
      what={`the change to ${label}${agentName ? ` of ${agentName}` : ''}`}
      heading={
        agentId && agentName ? (
          <AgentCard id={agentId} name={agentName} title={asked} />
        ) : (
          <div>
            <TwoLines below={asked}>The workspace</TwoLines>
          </div>
        )
      }
      askedBy={requestedBy}
      approve={() => api.approveReleaseRequest({ requestId })}
      reject={(body) => api.rejectReleaseRequest({ requestId, body })}
      onDecided={onDecided}
    >
      <Text fw={600}>{summaryOf(request)}</Text>
      {message && <Text style={{ whiteSpace: 'pre-wrap' }}>{message}</Text>}
      {diff && request.change === 'move' && <ReleaseDiff diff={diff} />}
      {canaryDiff && (
        <>
          <Title order={3}>How the canary differs from that</Title>
          <ReleaseDiff diff={canaryDiff} />
        </>
      )}
    </ReviewCard>
  );
}

function summaryOf({ change, label, from, to }: Release): string {
  if (change === 'unprotect') return `Let one person change the label ${label}, on every agent.`;
  if (!to) return `Remove the label ${label}${from ? `, which serves ${describeServed(from)}` : ''}.`;
  return `${from ? `Move ${label} from ${describeServed(from)}` : `Set ${label}`} to ${describeServed(to)}.`;
}

function ReleaseDiff({ diff }: { diff: Schemas['ReleaseDiff'] }): ReactNode {
  const { fields, sections, skills, prompt } = diff;
  return (
    <Stack gap="sm">
      {fields.length + sections.length > 0 && <DiffView diff={diff} />}
      {fields.length + sections.length + skills.length + prompt.length === 0 && (
        <Text c="dimmed">The definition and the prompt stay the same.</Text>
      )}
      {skills.map(({ slug, change, hunks }) => (
        <Change key={slug} title={`Skill: ${slug}`} note={change} hunks={hunks} />
      ))}
      {prompt.length > 0 && (
        <details>
          <summary>How the prompt changes</summary>
          <Change title="Prompt" hunks={prompt} />
        </details>
      )}
    </Stack>
  );
}
