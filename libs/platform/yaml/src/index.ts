export * from './edit';
export * from './faults';
export * from './field-spans';
export * from './frontmatter';
export * from './limits';
