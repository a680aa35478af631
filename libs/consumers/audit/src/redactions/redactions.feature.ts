import type { Feature } from '@muster/cqrs';
import { MaskFinder } from './mask-finder.service';
import { RedactionCommands } from './redaction.commands';
import { RedactionsController } from './redaction.controller';
import { Redactor } from './redactor.service';

export const redactionsFeature: Feature = {
  controllers: [RedactionsController],
  providers: [MaskFinder, RedactionCommands, Redactor],
};
