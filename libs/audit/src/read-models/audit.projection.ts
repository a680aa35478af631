import type { Logged } from '@muster/event-log';
import { workspaceOf, type AnyStreamKind, type DomainEvent } from '@muster/kernel';
import type { Batch, Indexes, Projection } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { AuditedStreams, entryOf, type AuditEntry } from '../domain/entry';

export interface AuditDoc extends Omit<AuditEntry, 'data'> {
  /** The event's position. */
  _id: string;
  workspaceId: string;
  /** The event's data as JSON: users' keys never become MongoDB's. */
  json: string;
}

interface Docs {
  entries: AuditDoc;
}

@Injectable()
export class AuditProjection implements Projection<DomainEvent, Docs> {
  readonly name = 'audit';
  readonly version = 1;
  readonly streams: readonly AnyStreamKind[];
  readonly indexes: Indexes<Docs> = {
    entries: [
      { workspaceId: 1, time: -1, _id: -1 },
      { workspaceId: 1, agentId: 1, time: -1, _id: -1 },
      { workspaceId: 1, type: 1, time: -1, _id: -1 },
      { workspaceId: 1, 'actor.id': 1, time: -1, _id: -1 },
      { correlationId: 1 },
    ],
  };

  constructor({ kinds }: AuditedStreams) {
    this.streams = kinds;
  }

  project(events: Logged<DomainEvent>[], { entries }: Batch<Docs>): void {
    for (const event of events) {
      const entry = entryOf(this.streams, event);
      if (!entry) continue;
      const { data, ...rest } = entry;
      entries.set({
        _id: event.position,
        workspaceId: workspaceOf(event),
        ...rest,
        json: JSON.stringify(data),
      });
    }
  }
}
