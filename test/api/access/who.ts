// Who may call a route. `agent` is the agent's own token. Beside these, `anyone` needs no token,
// `signed-in` any OIDC token, and `operator` one of MUSTER_ADMINS.
export const MEMBERS = 'admin editor auditor runner subscriber';
export const READERS = 'admin editor auditor runner';
export const WRITERS = 'admin editor';
export const OVERSEERS = 'admin auditor';
export const RUNTIME = 'admin runner agent';
