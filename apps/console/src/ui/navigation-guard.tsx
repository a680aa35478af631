import { useWindowEvent } from '@mantine/hooks';
import { useEffect, type ReactNode } from 'react';
import { useBlocker, useInRouterContext } from 'react-router';

interface Props {
  onBack?: () => void;
}

/** While mounted, a reload asks for confirmation, and Back calls `onBack` instead of navigating. */
export function NavigationGuard({ onBack }: Props): ReactNode {
  // There is no router yet when a user creates their first workspace.
  return (
    <span hidden data-unsaved>
      {useInRouterContext() && <RouteBlocker onBack={onBack} />}
    </span>
  );
}

/** Looks for `data-unsaved` in the document, because a page that is hidden after its session ends has no listeners. */
export function useReloadGuard(): void {
  useWindowEvent('beforeunload', (event) => {
    if (document.querySelector('[data-unsaved]')) event.preventDefault();
  });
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
