import type { Feature } from '@muster/cqrs';
import { DispatchCommands } from './dispatch.commands';
import { DispatchController } from './dispatch.controller';
import { Dispatcher } from './dispatcher.service';
import { RunContexts } from './run-context.service';
import { VersionChooser } from './version-chooser.service';

export const dispatchFeature: Feature = {
  controllers: [DispatchController],
  providers: [DispatchCommands, Dispatcher, RunContexts, VersionChooser],
};
