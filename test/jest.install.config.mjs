import base from '../jest.config.mjs';

export default { ...base, rootDir: '..', testMatch: ['**/install.slow.ts'], testTimeout: 40 * 60_000 };
