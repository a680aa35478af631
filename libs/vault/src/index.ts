export * from './domain/secret';
export * from './vault';
export * from './vault.module';
