import { useWindowEvent } from '@mantine/hooks';
import { useEffect, type ReactNode } from 'react';
import { useBlocker, useInRouterContext } from 'react-router';

interface Props {
  onBack: () => void;
}

/** While it is rendered, a reload asks first, and Back calls `onBack` in place of leaving. */
export function HoldPage({ onBack }: Props): ReactNode {
  useWindowEvent('beforeunload', (event) => event.preventDefault());
  // Someone's first workspace is made before there are any pages.
  return useInRouterContext() && <HoldRoute onBack={onBack} />;
}

function HoldRoute({ onBack }: Props): ReactNode {
  const leaving = useBlocker(true);
  useEffect(() => {
    if (leaving.state !== 'blocked') return;
    leaving.reset();
    onBack();
  }, [leaving, onBack]);
  return null;
}
