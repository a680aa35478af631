import { defineEvent, INTERNAL, type EventOf } from '@muster/domain';

export const runContextEvents = { RunContextKept: defineEvent<{ context: string }>(INTERNAL) };

export type RunContextEvent = EventOf<typeof runContextEvents>;
