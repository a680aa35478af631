export * from './credentials';
export * from './scanner';
