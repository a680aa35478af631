import type { Feature } from '@muster/cqrs';
import { ProofsController } from './proof.controller';
import { ProofQueries } from './proof.queries';

export const proofsFeature: Feature = { controllers: [ProofsController], providers: [ProofQueries] };
