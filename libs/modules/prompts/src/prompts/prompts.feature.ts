import type { Feature } from '@muster/cqrs';
import { PastPrefixQueries } from './past-prefix.queries';
import { PromptController } from './prompt.controller';
import { PromptQueries } from './prompt.queries';
import { PromptService } from './prompt.service';

export const promptsFeature: Feature = {
  controllers: [PromptController],
  providers: [PastPrefixQueries, PromptQueries, PromptService],
};
