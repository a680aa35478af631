import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, MusterProcess } from '../support/process';
import { scratchFolder } from '../support/services';

it('has a first workspace when a projector starts first, and sends the command on to an API process', async () => {
  const settings = { MUSTER_DATA_DIR: join(scratchFolder(), 'data'), PORT: '0' };
  const fileText = (name) => readFileSync(join(settings.MUSTER_DATA_DIR, name), 'utf8').trim();
  const projector = await MusterProcess.start({ ...settings, MUSTER_ROLES: 'projector' });
  try {
    const api = await MusterProcess.start({
      ...settings,
      MUSTER_ROLES: 'api',
      MUSTER_ADMINS: 'admin',
      OIDC_ISSUER: `http://127.0.0.1:${fileText('local-provider.port')}`,
      MONGODB_URL: fileText('mongodb-url'),
    });
    const command = ['agents', 'list', '--json'];
    expect(await cli(command, settings)).toMatchObject({ status: 4, stderr: expect.stringContaining('api role') });
    const listed = await cli(command, { MUSTER_URL: api.url, MUSTER_TOKEN: fileText('admin-token') });
    expect([listed.stderr, listed.status]).toEqual(['', 0]);
    expect(JSON.parse(listed.stdout).items).toEqual([]);
    await api.kill();
  } finally {
    await projector.kill();
  }
});
