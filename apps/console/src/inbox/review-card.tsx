import { Button, Group, Paper, Stack, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconCheck, IconClockOff, IconX } from '@tabler/icons-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useLocation } from 'react-router';
import { useAction } from '../api/mutations';
import { TextareaField } from '../forms/fields';
import { FormDialogButton } from '../forms/form-dialog';
import { useCanDecide, useSession } from '../session/session';
import { Status, type StatusProps } from '../ui/status';
import { Time } from '../ui/time';

export type Request = Schemas['ApprovalView'] | Schemas['ReleaseRequestView'] | Schemas['ProposalView'];

export interface CardProps<T> {
  request: T;
  onDecided: (request: T) => void;
}

interface Props<T> extends CardProps<T> {
  /** Such as "the edit of scout". */
  what: string;
  heading: ReactNode;
  askedBy: Schemas['Actor'];
  approve: (() => Promise<T>) | undefined;
  reject: (body: Schemas['ReviewFields']) => Promise<T>;
  children: ReactNode;
}

const OUTCOMES: Record<Exclude<Request['status'], 'pending'>, StatusProps> = {
  approved: { label: 'Approved', tone: 'good', icon: IconCheck },
  rejected: { label: 'Rejected', tone: 'bad', icon: IconX },
  expired: { label: 'Expired', tone: 'quiet', icon: IconClockOff },
  stale: { label: 'Overtaken', tone: 'quiet', icon: IconClockOff },
};

/** The buttons come after what they decide, so that on a phone it has been scrolled past. */
export function ReviewCard<T extends Request>(props: Props<T>): ReactNode {
  const { id, status, decidedBy, decidedAt, comment } = props.request;
  const isLinkedTo = useLocation().hash === `#${id}`;
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    // After the shell has scrolled the new page to its top.
    if (isLinkedTo) requestAnimationFrame(() => card.current?.focus());
  }, [isLinkedTo]);
  return (
    <Paper ref={card} tabIndex={-1} component="article" aria-label={`Request: ${props.what}`} p="md" data-live-list>
      <Stack gap="sm">
        {props.heading}
        {props.children}
        <Group justify="end" gap="xs" mih={36}>
          {status === 'pending' ? (
            <Decision {...props} />
          ) : (
            <>
              {decidedBy && (
                <Text c="dimmed" flex={1} miw={0}>
                  Decided by {decidedBy.name}, <Time at={decidedAt} />
                  {comment && `: ${comment}`}
                </Text>
              )}
              <Status {...OUTCOMES[status]} />
            </>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}

function Decision<T>({ what, askedBy, approve, reject, onDecided }: Props<T>): ReactNode {
  const { me } = useSession();
  const approving = useAction(() => approve?.().then(onDecided) ?? Promise.resolve(), `Approved ${what}`);
  if (!useCanDecide()) return <Text c="dimmed">It waits for a person who is an editor or an admin.</Text>;
  if (askedBy.kind !== 'agent' && askedBy.id === me.subject)
    return <Text c="dimmed">You asked for this, so someone else decides.</Text>;
  return (
    <>
      <FormDialogButton
        button={{ label: 'Reject', variant: 'default' }}
        title={`Reject ${what}?`}
        action="Reject"
        isDestructive
        done={`Rejected ${what}`}
        initial={{}}
        submit={(body) => reject(body).then(onDecided)}
      >
        <TextareaField
          path="comment"
          label="Comment"
          blank="absent"
          description="Whoever asked can read it."
          data-autofocus
        />
      </FormDialogButton>
      <Button disabled={!approve} loading={approving.isPending} onClick={() => approving.run()}>
        Approve
      </Button>
    </>
  );
}
