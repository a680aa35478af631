import { BusController } from '@muster/cqrs';
import { anyText, Integer, optional, TextList } from '@muster/http';
import { Route } from '@muster/identity';
import { omit } from '@muster/json';
import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AgentChanges } from '../definition/definition.dto';
import { TargetAgent, type AgentTarget } from '../target-agent.decorator';
import { MAX_VERSION } from '../versions/version.controller';
import { MergeDraft, type MergedDraft } from './merge.queries';

class DraftFields extends AgentChanges {
  @Integer(1, MAX_VERSION, { description: 'The version that the fields were edited from.' }) baseVersion!: number;
  @TextList(anyText(1_000), 1_000, {
    ...optional,
    description: 'The `field` of each conflict in which the latest version wins. The draft wins the others.',
  })
  keepCurrent?: string[];
}

@ApiTags('Versions')
@Controller('v1/admin/agents/:id')
export class MergeController extends BusController {
  @Post('merge')
  @Route('Merge edits of an older version with the latest one, and store nothing', { access: 'agents:write' })
  mergeDraft(@TargetAgent() target: AgentTarget, @Body() draft: DraftFields): Promise<MergedDraft> {
    const { baseVersion, keepCurrent } = draft;
    const changes = omit(draft, ['baseVersion', 'keepCurrent']);
    return this.queries.execute(new MergeDraft({ ...target, baseVersion, keepCurrent, changes }));
  }
}
