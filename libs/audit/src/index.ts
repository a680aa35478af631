export * from './audit.module';
export * from './domain/entry';
export type { Seal } from './domain/seal';
export * from './domain/streams';
export { escaped, readExport, verifyExport } from './proof/export-format';
export * from './proof/seal.shape';
export type { Verification } from './proof/verifier';
export * from './read-models/agent-filter';
export * from './replay/registry-as-of';
