import { READERS, WRITERS } from './who';

export const ACCESS = {
  'POST /v1/admin/agents/import': WRITERS,
  'GET /v1/admin/agents/{id}/agents-md': READERS,
};

export const BODIES = {
  'POST /v1/admin/agents/import': { files: [{ path: 'scribe.md', content: 'You take notes.' }] },
};
