import type { Feature } from '@muster/cqrs';
import { PastAgents } from './past-agents.service';
import { PastLists } from './past-lists.service';
import { RegistryController } from './registry.controller';
import { RegistryQueries } from './registry.queries';

export const registryFeature: Feature = {
  controllers: [RegistryController],
  providers: [PastAgents, PastLists, RegistryQueries],
};
