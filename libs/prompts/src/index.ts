export * from './domain/kept-prefix';
export * from './domain/prompt';
export * from './onboarding';
export * from './prompts.module';
export * from './read-models/prefixes';
export * from './read-models/prompts';
