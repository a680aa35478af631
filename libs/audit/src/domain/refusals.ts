import { own, type Actor, type StreamKind } from '@muster/kernel';

/** For each caller. Without a cap, anyone with a token could fill the log. */
export const REFUSALS_PER_MINUTE = 20;

export interface Refusal {
  method: string;
  /** Without the query, which may hold anything. */
  path: string;
  status: number;
  code: string;
}

export interface RefusalEvent {
  type: 'RequestRefused';
  /** `capped`: this caller's further refusals in this minute are not recorded. */
  data: Refusal & { capped: boolean };
}

interface Tally {
  minute: string;
  byActor: Record<string, number>;
}

export const refusalStream: StreamKind<Tally, RefusalEvent> = {
  category: 'refusals',
  events: {
    RequestRefused: {
      summary: ({ method, path, code, capped }) =>
        `Was refused ${method} ${path} (${code})${capped ? '; further refusals in this minute are not recorded' : ''}`,
    },
  },
  initial: { minute: '', byActor: {} },
  evolve(earlier, { metadata: { actor, time } }) {
    const { minute, byActor } = tallyAt(earlier, time);
    return { minute, byActor: { ...byActor, [actor.id]: (own(byActor, actor.id) ?? 0) + 1 } };
  },
  snapshot: { version: 1, restore: (json) => json as Tally },
};

export function recordRefusal(tally: Tally, refusal: Refusal, actor: Actor, now: Date): RefusalEvent[] {
  const count = (own(tallyAt(tally, now.toISOString()).byActor, actor.id) ?? 0) + 1;
  if (count > REFUSALS_PER_MINUTE) return [];
  return [{ type: 'RequestRefused', data: { ...refusal, capped: count === REFUSALS_PER_MINUTE } }];
}

function tallyAt(tally: Tally, time: string): Tally {
  const minute = time.slice(0, 16);
  return minute === tally.minute ? tally : { minute, byActor: {} };
}
