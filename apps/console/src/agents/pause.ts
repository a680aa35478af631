import { IconPlayerPause, IconPlayerPlay, type Icon } from '@tabler/icons-react';
import { useAction } from '../api/writes';
import { useSession } from '../session/session';
import type { Standing } from './states';

/** Pauses an agent, or ends its pause by hand. */
export function usePause(
  id: string,
  name: string,
  { pausedBy }: Standing,
): { verb: string; icon: Icon; run: () => void } {
  const { api } = useSession();
  const pause = useAction(() => api.pauseAgent({ id }), `Paused ${name}`);
  const resume = useAction(() => api.resumeAgent({ id }), `Resumed ${name}`);
  return pausedBy.includes('hand')
    ? { verb: 'Resume', icon: IconPlayerPlay, run: () => resume.run() }
    : { verb: 'Pause', icon: IconPlayerPause, run: () => pause.run() };
}
