import type { Feature } from '@muster/cqrs';
import { SealCommands } from './seal.commands';
import { SealsController } from './seal.controller';
import { SealQueries } from './seal.queries';
import { Sealer } from './sealer.service';

export const sealsFeature: Feature = { controllers: [SealsController], providers: [SealCommands, SealQueries, Sealer] };
