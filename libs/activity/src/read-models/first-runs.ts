import { Streams } from '@muster/event-log';
import type { AgentKey } from '@muster/kernel';
import { Onboarding } from '@muster/prompts';
import { Injectable } from '@nestjs/common';
import { activityStream } from '../domain/activity';

@Injectable()
export class FirstRuns extends Onboarding {
  constructor(private readonly streams: Streams) {
    super();
  }

  async isOver(agent: AgentKey): Promise<boolean> {
    return (await this.streams.view(activityStream, agent)).hasCompletedRun;
  }
}
