export * from './file-layout';
