export * from './client';
export * from './errors';
export type { FollowOptions } from './follow';
export type { ClientOptions } from './transport';
export type * from './types';
