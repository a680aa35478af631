import { Group } from '@mantine/core';
import type { Schemas } from '@muster/client';
import {
  IconAlertTriangle,
  IconArchive,
  IconCircleCheck,
  IconCircleDashed,
  IconCircleX,
  IconClock,
  IconCoinOff,
  IconMoon,
  IconPlayerPause,
  IconPlayerPlay,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAction } from '../api/mutations';
import { useSession } from '../session/session';
import { IconButton } from '../ui/icon-button';
import { Status, type StatusProps } from '../ui/status';

export const LIVE_STATES: Record<Schemas['AgentLiveState'] | Schemas['RunLiveState'], StatusProps> = {
  running: { label: 'Running', tone: 'good', icon: IconPlayerPlay },
  blocked: { label: 'Blocked', tone: 'warn', icon: IconAlertTriangle },
  failed: { label: 'Failed', tone: 'bad', icon: IconCircleX },
  idle: { label: 'Idle', tone: 'quiet', icon: IconMoon },
  neverRun: { label: 'Never run', tone: 'quiet', icon: IconCircleDashed },
  queued: { label: 'Queued', tone: 'quiet', icon: IconClock },
  succeeded: { label: 'Succeeded', tone: 'info', icon: IconCircleCheck },
};

export function RunState({ cancelled, liveState }: Schemas['RunView']): ReactNode {
  return cancelled ? (
    <Status label="Cancelled" tone="quiet" icon={IconCircleX} />
  ) : (
    <Status {...LIVE_STATES[liveState]} />
  );
}

export const LIFECYCLES: Record<Schemas['LifecycleStatus'], StatusProps> = {
  active: { label: 'Active', tone: 'good', icon: IconCircleCheck },
  paused: { label: 'Paused', tone: 'warn', icon: IconPlayerPause },
  archived: { label: 'Archived', tone: 'quiet', icon: IconArchive },
};

export type LifecycleState = Pick<Schemas['Presence'], 'lifecycleStatus' | 'pausedBy'>;

export function Lifecycle({ lifecycleStatus, pausedBy }: LifecycleState): ReactNode {
  if (lifecycleStatus !== 'paused') return <Status {...LIFECYCLES[lifecycleStatus]} />;
  return (
    <Group gap={4}>
      {pausedBy.includes('hand') && <Status {...LIFECYCLES.paused} />}
      {pausedBy.includes('budget') && <Status label="Budget stop" tone="bad" icon={IconCoinOff} />}
    </Group>
  );
}

export function AgentState({ agent }: { agent: Schemas['Presence'] }): ReactNode {
  return (
    <Group gap={4}>
      <Status {...LIVE_STATES[agent.liveState]} />
      {agent.lifecycleStatus !== 'active' && <Lifecycle {...agent} />}
    </Group>
  );
}

export function PauseButton({ id, name, ...state }: LifecycleState & { id: string; name: string }): ReactNode {
  const { verb, icon, run } = usePause(id, name, state);
  return state.lifecycleStatus !== 'archived' && <IconButton icon={icon} label={`${verb} ${name}`} onClick={run} />;
}

export function usePause(
  id: string,
  name: string,
  { pausedBy }: LifecycleState,
): { verb: string; icon: Icon; run: () => void } {
  const { api } = useSession();
  const pause = useAction(() => api.pauseAgent({ id }), `Paused ${name}`);
  const resume = useAction(() => api.resumeAgent({ id }), `Resumed ${name}`);
  return pausedBy.includes('hand')
    ? { verb: 'Resume', icon: IconPlayerPlay, run: () => resume.run() }
    : { verb: 'Pause', icon: IconPlayerPause, run: () => pause.run() };
}
