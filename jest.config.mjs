import { LIBRARIES } from './tools/libraries.mjs';

// Jest runs CommonJS, so the packages that ship only as ES modules are compiled along with our own code.
const ES_MODULES = [
  '@fastify',
  '@nestjs',
  '@secretlint',
  'content-disposition',
  'cookie',
  'eta',
  'glob',
  'jose',
  'nanoid',
  'node-diff3',
  'oidc-provider',
  'is-network-error',
  'p-limit',
  'p-map',
  'p-retry',
  'path-to-regexp',
  'quick-lru',
  'raw-body',
  'uuid',
  'yocto-queue',
];

const USES_IMPORT = 'mongodb/lib/runtime_adapters';

const swc = {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
  },
  module: { type: 'commonjs' },
};

export default {
  roots: ['<rootDir>/libs', '<rootDir>/apps', '<rootDir>/test'],
  testMatch: ['**/*.spec.ts'],
  transform: { '\\.m?[jt]s$': ['@swc/jest', swc] },
  transformIgnorePatterns: [
    `/node_modules/(?!(.*/node_modules/)?(${ES_MODULES.join('|')})/|${USES_IMPORT})`,
    '<rootDir>/dist/',
  ],
  moduleNameMapper: Object.fromEntries(
    Object.entries(LIBRARIES).map(([name, folder]) => [`^@muster/${name}$`, `<rootDir>/${folder}/src`]),
  ),
  setupFiles: ['reflect-metadata'],
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  globalTeardown: '<rootDir>/test/support/global-teardown.ts',
  testTimeout: 120_000,
  // Many tests start real processes, which need the cores more than a second worker does.
  maxWorkers: '50%',
  workerIdleMemoryLimit: '1GB',
};
