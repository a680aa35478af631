import { sha256 } from '@muster/json';
import { ok } from '../../support/api';
import { READERS, WRITERS } from './who';

const SKILL = '---\nname: notes\ndescription: Takes notes.\n---\n';

export const ACCESS = {
  'POST /v1/admin/agents/import': WRITERS,
  'POST /v1/admin/agents/import/progress': WRITERS,
  'GET /v1/admin/agents/{id}/agents-md': READERS,
  'GET /v1/admin/skills/{slug}/skill-md': READERS,
  'GET /v1/files/{sha256}': `${READERS} agent`,
};

export const BODIES = {
  'POST /v1/admin/agents/import': { files: [{ path: 'scribe.md', content: 'You take notes.' }] },
  'POST /v1/admin/agents/import/progress': { files: [{ path: 'scribe.md', content: 'You take notes.' }] },
};

export async function furnish(admin, _, route) {
  if (route.includes('{sha256}'))
    await ok(admin.post('agents/import', { files: [{ path: 'notes/SKILL.md', content: SKILL }] }));
  return { parts: { sha256: sha256(SKILL) } };
}
