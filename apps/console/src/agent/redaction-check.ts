import { useState } from 'react';
import { valueAt } from '../forms/paths';
import { useSession } from '../session/session';
import type { Agent } from './draft';
import { fieldLabel, type Field } from './field-labels';

function redactionsIn(agent: unknown, field: Field): number {
  return JSON.stringify(valueAt(agent, field) ?? '').split('[redacted]').length - 1;
}

/**
 * A redaction makes no new version, so no conflict would keep a draft from storing the text again. The returned check throws
 * once if a changed field has been redacted since the editing began.
 */
export function useRedactionCheck(base: Agent, changed: Field[]): () => Promise<void> {
  const { api } = useSession();
  const [began, setBegan] = useState(base);
  if (changed.length === 0 && began !== base) setBegan(base);

  return async () => {
    const { agent: stored } = await api.getVersion({ id: began.id, n: began.version });
    const redacted = changed.filter((field) => redactionsIn(stored, field) > redactionsIn(began, field));
    if (redacted.length === 0) return;
    setBegan({ ...began, ...Object.fromEntries(redacted.map((field) => [field, valueAt(stored, field)])) });
    throw new Error(
      `Not saved: a text in ${redacted.map(fieldLabel).join(', ')} was redacted while you were editing, and your draft may ` +
        'still hold it. Take it out, and save again.',
    );
  };
}
