export * from './backup';
export * from './logger';
export * from './metrics';
export * from './move-log';
export * from './operations.module';
export { LANE_LIMITS, OverloadGuard } from './overload/overload.guard';
export * from './overload/cohorts';
export * from './v8-habits';
