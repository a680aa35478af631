import { rmSync } from 'node:fs';

export default async function tearDown() {
  const { scratch, mongod, provider } = globalThis.sharedServices;
  await Promise.all([mongod.stop('SIGKILL'), provider.stop()]);
  rmSync(scratch, { recursive: true, force: true });
}
