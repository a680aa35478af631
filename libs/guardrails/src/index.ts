export * from './domain/checks';
export * from './domain/rules';
export * from './guardrails.module';
