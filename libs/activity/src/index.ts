export * from './activity.module';
export { activityStream } from './domain/activity';
export * from './domain/events';
export * from './domain/live-state';
export * from './domain/money';
export { poolStream, type PoolSpendCounted } from './domain/pool';
export * from './domain/run';
export { runTreeStream, type ChildAdmitted, type ChildReleased } from './domain/run-tree';
export { RunMemory } from './read-models/run-memory';
