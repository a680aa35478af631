import base from '../jest.config.mjs';

if (!process.env.TEST_EVENTSTORE_URL) {
  console.error('Set TEST_EVENTSTORE_URL, for example to esdb://127.0.0.1:2113?tls=false');
  process.exit(1);
}

export default { ...base, rootDir: '..', roots: ['<rootDir>/test'] };
