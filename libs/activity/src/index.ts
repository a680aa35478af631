export * from './activity.module';
export { activityStream } from './domain/activity';
export * from './domain/events';
export * from './domain/live-state';
export * from './domain/money';
export * from './domain/run';
