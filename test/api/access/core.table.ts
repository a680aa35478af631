import { MEMBERS, OVERSEERS, READERS, RUNTIME, WRITERS } from './who';

export const ACCESS = {
  'GET /auth/login': 'anyone',
  'GET /auth/callback': 'anyone',
  'GET /health/live': 'anyone',
  'GET /health/ready': 'anyone',
  'GET /metrics': 'anyone',
  'POST /auth/logout': 'signed-in',
  'GET /v1/me': 'signed-in',
  'GET /v1/admin/projections': 'operator',
  'POST /v1/admin/projections/{name}/rebuild': 'operator',
  'DELETE /v1/admin/projections/{name}/rebuild': 'operator',

  'POST /v1/admin/workspaces': 'operator',
  'GET /v1/admin/workspaces': 'signed-in',
  'GET /v1/admin/workspaces/{ws}': MEMBERS,
  'PATCH /v1/admin/workspaces/{ws}': 'admin',
  'GET /v1/admin/workspaces/{ws}/members': OVERSEERS,
  'PUT /v1/admin/workspaces/{ws}/members/{subject}': 'admin',
  'DELETE /v1/admin/workspaces/{ws}/members/{subject}': 'admin',

  'GET /v1/admin/agent-roles': READERS,
  'GET /v1/admin/agents': READERS,
  'POST /v1/admin/agents': WRITERS,
  'GET /v1/admin/agents/{id}': READERS,
  'PUT /v1/admin/agents/{id}': WRITERS,
  'PATCH /v1/admin/agents/{id}': WRITERS,
  'DELETE /v1/admin/agents/{id}': WRITERS,
  'POST /v1/admin/agents/{id}/pause': WRITERS,
  'POST /v1/admin/agents/{id}/resume': WRITERS,
  'POST /v1/admin/agents/{id}/archive': WRITERS,
  'POST /v1/admin/agents/{id}/unarchive': WRITERS,
  'GET /v1/admin/orphaned-agents': OVERSEERS,
  'POST /v1/admin/agents/{id}/take-over': 'admin',
  'GET /v1/admin/agents/{id}/profile': READERS,
  'PUT /v1/admin/agents/{id}/profile': WRITERS,
  'PATCH /v1/admin/agents/{id}/profile': WRITERS,
  'GET /v1/admin/agents/{id}/sections': READERS,
  'PUT /v1/admin/agents/{id}/sections': WRITERS,
  'GET /v1/admin/agents/{id}/sections/{name}': READERS,
  'PUT /v1/admin/agents/{id}/sections/{name}': WRITERS,
  'DELETE /v1/admin/agents/{id}/sections/{name}': WRITERS,
  'GET /v1/admin/agents/{id}/skills': READERS,
  'PUT /v1/admin/agents/{id}/skills': WRITERS,
  'PUT /v1/admin/agents/{id}/skills/{slug}': WRITERS,
  'DELETE /v1/admin/agents/{id}/skills/{slug}': WRITERS,

  'GET /v1/admin/agents/{id}/versions': READERS,
  'GET /v1/admin/agents/{id}/versions/{n}': READERS,
  'GET /v1/admin/agents/{id}/versions/{n}/diff': READERS,
  'POST /v1/admin/agents/{id}/versions/{n}/revert': WRITERS,
  'POST /v1/admin/agents/{id}/versions/{n}/clone': WRITERS,
  'POST /v1/admin/agents/{id}/clone': WRITERS,

  'POST /v1/agents/{id}/self-edits': RUNTIME,
  'GET /v1/agents/{id}/self-edits': RUNTIME,
  'GET /v1/admin/self-edits': READERS,
  'GET /v1/admin/agents/{id}/self-edits': READERS,
  'GET /v1/admin/agents/{id}/self-edits/{pid}': READERS,
  'POST /v1/admin/agents/{id}/self-edits/{pid}/approve': WRITERS,
  'POST /v1/admin/agents/{id}/self-edits/{pid}/reject': WRITERS,

  'POST /v1/admin/agents/{id}/tokens': 'admin',
  'GET /v1/admin/agents/{id}/tokens': OVERSEERS,
  'DELETE /v1/admin/agents/{id}/tokens/{tokenId}': 'admin',

  'PUT /v1/agents/{id}/runs/{runId}': RUNTIME,
  'POST /v1/run-reports': RUNTIME,
  'GET /v1/admin/runs': READERS,
  'GET /v1/admin/agents/{id}/runs': READERS,
  'GET /v1/admin/agents/{id}/runs/{runId}': READERS,
  'GET /v1/admin/agents/{id}/budget': READERS,
  'GET /v1/admin/presence': READERS,
  'GET /v1/admin/presence/counts': READERS,
  'GET /v1/admin/private-agents': OVERSEERS,
  'GET /v1/admin/agents/{id}/prefix': READERS,
  'POST /v1/admin/agents/{id}/merge': WRITERS,
};

/** A valid body, for each route whose body has required fields. */
export const QUERIES = { 'GET /v1/admin/agents/{id}/prefix': '?asOf=2999-01-01' };

export const BODIES = {
  'POST /v1/admin/agents/{id}/merge': { baseVersion: 1, title: 'Other' },
  'PUT /v1/admin/workspaces/{ws}/members/{subject}': { kind: 'human', roles: ['editor'] },
  'POST /v1/admin/agents': { name: 'another', title: 'Another' },
  'PUT /v1/admin/agents/{id}/sections': { items: [] },
  'PUT /v1/admin/agents/{id}/sections/{name}': { content: 'Changed.' },
  'PUT /v1/admin/agents/{id}/skills': { items: [] },
  'POST /v1/admin/agents/{id}/versions/{n}/clone': { name: 'copy' },
  'POST /v1/admin/agents/{id}/clone': { name: 'copy' },
  'POST /v1/agents/{id}/self-edits': { reason: 'Why not', persona: 'Another.' },
  'PUT /v1/agents/{id}/runs/{runId}': { status: 'completed' },
  'POST /v1/run-reports': { reports: [{ agentId: 'any', runId: 'any', status: 'completed' }] },
};

export async function furnish(admin) {
  const sections = [{ name: 'Tone', content: 'Plain.' }];
  const agent = await admin.createAgent({ sections, skills: ['git'], selfEdit: { enabled: true } });
  const { id: tokenId, token } = (await admin.post(`agents/${agent.id}/tokens`)).body;
  const itself = admin.bearing(token);
  const proposal = (await itself.post(`/v1/agents/${agent.id}/self-edits`, { reason: 'Why not', persona: 'New.' }))
    .body;
  await itself.report(agent, 'r1', {});
  const { subject } = await admin.member('editor');
  const parts = {
    ws: admin.workspaceId,
    subject,
    id: agent.id,
    n: 1,
    name: 'Tone',
    slug: 'git',
    pid: proposal.id,
    tokenId,
    runId: 'r1',
  };
  return { itself, parts };
}

export async function orphanIn(admin) {
  const owner = await admin.member('editor');
  const { id } = await owner.createAgent({ visibility: 'private' });
  // Paused already, so that Muster stores nothing in the background while a test counts events.
  await owner.post(`agents/${id}/pause`);
  await admin.delete(`workspaces/${admin.workspaceId}/members/${owner.subject}`);
  return id;
}
