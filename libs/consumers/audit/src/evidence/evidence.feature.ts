import type { Feature } from '@muster/cqrs';
import { EvidenceCommands } from './evidence.commands';
import { EvidenceController } from './evidence.controller';

export const evidenceFeature: Feature = { controllers: [EvidenceController], providers: [EvidenceCommands] };
