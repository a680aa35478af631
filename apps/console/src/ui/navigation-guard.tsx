import { useWindowEvent } from '@mantine/hooks';
import { useEffect, type ReactNode } from 'react';
import { useBlocker, useInRouterContext } from 'react-router';

interface Props {
  onBack?: () => void;
}

/** While mounted, a reload asks for confirmation, and Back calls `onBack` instead of navigating. */
export function NavigationGuard({ onBack }: Props): ReactNode {
  useWindowEvent('beforeunload', (event) => event.preventDefault());
  // There is no router yet when a user creates their first workspace.
  return useInRouterContext() && <RouteBlocker onBack={onBack} />;
}

function RouteBlocker({ onBack }: Props): ReactNode {
  const blocker = useBlocker(true);
  useEffect(() => {
    if (blocker.state !== 'blocked') return;
    blocker.reset();
    onBack?.();
  }, [blocker, onBack]);
  return null;
}
