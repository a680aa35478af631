export interface Actor {
  kind: 'human' | 'service' | 'agent' | 'system';
  /** An OIDC subject, an agent's id, or the name of one of Muster's own jobs. */
  id: string;
  name: string;
}

/** Stands in for an agent that the reader may not see. No real agent can have this id. */
export const PRIVATE_AGENT: Actor = { kind: 'agent', id: '(private)', name: 'A private agent' };

export interface Origin {
  actor: Actor;
  correlationId: string;
  /** The request or the event that led to the change. */
  causationId: string;
  /** The trace that the work is part of, in W3C form. */
  traceparent?: string;
}

/** The same work, carried on by one of Muster's own jobs. */
export function onBehalfOf({ correlationId, causationId, traceparent }: Origin, job: string): Origin {
  return { actor: systemActor(job), correlationId, causationId, traceparent };
}

export function isMember(actor: Actor): boolean {
  return actor.kind === 'human' || actor.kind === 'service';
}

export function systemActor(job: string): Actor {
  return { kind: 'system', id: job, name: 'Muster' };
}
