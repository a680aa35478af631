import type { AgentKey, Origin } from '@muster/domain';
import { EventReader, Streams } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import type { Run } from '../runs/run';
import { keepContext, runContextStream } from './dispatch.decisions';

/** Keeps a dispatch's context apart from its run, which every report stores again in full. */
@Injectable()
export class RunContexts {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
  ) {}

  async keep(agent: AgentKey, dispatchId: string, context: string, origin: Origin): Promise<void> {
    await this.streams.execute(runContextStream, { ...agent, id: dispatchId }, origin, (isKept) =>
      keepContext(isKept, context),
    );
  }

  async find(agent: AgentKey, { dispatchId }: Run): Promise<string | null> {
    if (dispatchId === null) return null;
    for await (const { data } of this.reader.stream(runContextStream, { ...agent, id: dispatchId }))
      return data.context;
    return null;
  }
}
