export * from './domain/checks';
export * from './domain/rules';
export * from './guardrails.module';
export { CheckActions } from './commands/check-actions';
export { QuestionFields } from './http/checks.controller';
