import type { Feature } from '@muster/cqrs';
import { MergeController } from './merge.controller';
import { MergeQueries } from './merge.queries';

export const mergeFeature: Feature = { controllers: [MergeController], providers: [MergeQueries] };
