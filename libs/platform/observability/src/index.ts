export { exportRegistry } from './exported-metrics';
export * from './health';
export * from './telemetry';
export * from './tracing';
export * from './metered-log';
export * from './metrics';
