import { Module } from '@nestjs/common';
import { PromptController } from './http/prompt.controller';
import { Prefixes } from './read-models/prefixes';
import { GetPromptHandler, Prompts } from './read-models/prompts';

@Module({
  controllers: [PromptController],
  providers: [Prefixes, Prompts, GetPromptHandler],
  exports: [Prefixes, Prompts],
})
export class PromptsModule {}
