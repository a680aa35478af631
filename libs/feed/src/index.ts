export type { CloudEvent } from './domain/cloud-event';
export { PUBLIC_TYPES } from './domain/public-events';
export * from './feed.module';
export * from './read-models/cursors';
export * from './read-models/feed';
