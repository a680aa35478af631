import type { Schemas } from '@muster/client';
import { useState } from 'react';
import { deepEqual } from '../forms/paths';
import { useSession } from '../session/session';

type Label = Schemas['Label'];

export function describeServed({ version, canary }: Pick<Label, 'version' | 'canary'>): string {
  return `version ${version}${canary ? ` (and a canary of version ${canary.version} for ${canary.percent}% of runs)` : ''}`;
}

/**
 * Holds a label as it was when a dialog opened, so that the dialog does what it says. If someone has changed the label since,
 * `assertUnchanged` throws once, and the dialog goes on from the new label.
 */
export function useShownLabel<L extends Label | undefined>(
  id: string,
  opened: L,
): [shown: L | Label, assertUnchanged: () => Promise<void>] {
  const { api } = useSession();
  const [shown, setShown] = useState<L | Label>(opened);

  async function assertUnchanged(): Promise<void> {
    if (!shown) return;
    const latest = (await api.all('listLabels', { id })).find(({ label }) => label === shown.label);
    if (!latest) throw new Error('Not done: someone has removed this label.');
    if (deepEqual(latest, shown)) return;
    setShown(latest);
    throw new Error(
      `Not done: someone has just changed this label. It now serves ${describeServed(latest)}. Check before you try again.`,
    );
  }

  return [shown, assertUnchanged];
}
