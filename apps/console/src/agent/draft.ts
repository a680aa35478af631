import type { Schemas } from '@muster/client';
import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useApiMutation } from '../api/mutations';
import { deepEqual, valueAt, withValue } from '../forms/paths';
import { useSession } from '../session/session';
import { FIELDS, type Field } from './field-labels';
import { useRedactionCheck } from './redaction-check';

export type Agent = Schemas['AgentView'];

export interface Draft {
  /** The version that the editing began from. */
  base: Agent;
  values: Agent;
  changed: Field[];
  /** Someone else has saved a newer version. */
  isOutdated: boolean;
  set: (path: string, value: unknown) => void;
  discard: () => void;
  /** Goes on from the server's merge of this draft with a newer version. */
  adopt: (merged: Schemas['MergedDraft']) => void;
  save: (message: string) => void;
  isSaving: boolean;
  error: Error | null;
}

function changedFields(base: Agent, values: Agent): Field[] {
  return (Object.keys(FIELDS) as Field[]).filter((field) => !deepEqual(base[field], values[field]));
}

export function changesIn({ base, values }: Pick<Draft, 'base' | 'values'>): Schemas['AgentChanges'] {
  const body: Schemas['AgentChanges'] = Object.fromEntries(
    changedFields(base, values).map((field) => [field, values[field]]),
  );
  if (body.runtime_policy && Object.keys(body.runtime_policy).length > 0)
    body.runtime_policy = { ...body.runtime_policy, version: 1 };
  return body;
}

/** Tracks unsaved edits. While there are none, the page follows the latest version. */
export function useDraft(latest: Agent): Draft {
  const { api } = useSession();
  const queries = useQueryClient();
  const [edits, setEdits] = useState<{ base: Agent; values: Agent }>();
  const untouched = { base: latest, values: latest };
  const { base, values } = edits ?? untouched;
  const changed = changedFields(base, values);
  const assertNothingRedacted = useRedactionCheck(base, changed);

  const write = useApiMutation(
    async (message: string) => {
      await assertNothingRedacted();
      const body = changesIn({ base, values });
      const saved = await api.putAgent({ id: base.id, body }, { ifMatch: base.version, message: message || undefined });
      queries.setQueriesData<Agent>({ queryKey: ['getAgent'] }, (old) => (old === latest ? saved : old));
      // Edits made while the save was in flight become a new draft.
      setEdits((current) =>
        !current || current.values === values
          ? undefined
          : {
              base: saved,
              values: { ...saved, ...(changesIn({ base: values, values: current.values }) as Partial<Agent>) },
            },
      );
    },
    { done: 'Saved' },
  );

  return {
    base,
    values,
    changed,
    isOutdated: changed.length > 0 && latest.version > base.version && !write.isPending,
    set(path, value) {
      setEdits((current = untouched) => {
        const next = withValue(current.values, path, value);
        return changedFields(current.base, next).length > 0 ? { base: current.base, values: next } : undefined;
      });
    },
    discard() {
      setEdits(undefined);
      write.reset();
    },
    adopt({ agent, changes }) {
      // A password is no part of a version, so the merge does not return it.
      const password = valueAt(values, 'mail.password');
      const fields = { ...agent, ...changes } as Agent;
      const merged = password ? withValue(fields, 'mail.password', password) : fields;
      setEdits(changedFields(agent, merged).length > 0 ? { base: agent, values: merged } : undefined);
      write.reset();
    },
    save: (message) => write.mutate(message),
    isSaving: write.isPending,
    error: write.error,
  };
}
