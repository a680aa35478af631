import { ModelChecks, type Definition } from '@muster/agents';
import { Streams } from '@muster/event-log';
import { Injectable } from '@nestjs/common';
import { assertModelFits, models } from '../domain/models';

@Injectable()
export class ListedModels extends ModelChecks {
  constructor(private readonly streams: Streams) {
    super();
  }

  async assertFits(workspaceId: string, definition: Definition): Promise<void> {
    if (definition.modelId === null) return;
    assertModelFits((await this.streams.current(models, { workspaceId })).entries, definition);
  }
}
