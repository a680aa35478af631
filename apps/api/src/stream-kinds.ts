import { activityStream } from '@muster/activity';
import { agentStream, orgStream, tokenStream } from '@muster/agents';
import { AUDIT_STREAMS } from '@muster/audit';
import { requestStream } from '@muster/event-log';
import { directoryStream, sessionStream, workspaceStream } from '@muster/identity';
import type { AnyStreamKind } from '@muster/kernel';
import { secretStream } from '@muster/vault';
import { WEBHOOK_STREAMS } from '@muster/webhooks';

/** Every kind of stream that Muster writes. Together with their events, they are its stored format. */
export const STREAM_KINDS: readonly AnyStreamKind[] = [
  directoryStream,
  workspaceStream,
  sessionStream,
  requestStream,
  orgStream,
  agentStream,
  tokenStream,
  activityStream,
  secretStream,
  ...AUDIT_STREAMS,
  ...WEBHOOK_STREAMS,
];

export const AUDITED_KINDS = STREAM_KINDS.filter(({ events }) =>
  Object.values(events).some(({ summary }) => summary),
);
