export * from './derive';
export * from './fields';
export * from './headers';
export * from './input';
export * from './page-query';
export * from './problem';
export * from './validation';
