import { CreateWorkspace, MembershipService } from '@muster/identity';
import { ADMIN_TOKEN_FILE, FIRST_WORKSPACE } from '@muster/local-conventions';
import { LOCAL_ADMIN, SECRETS_FILE } from '@muster/local-stack';
import { CommandBus } from '@nestjs/cqrs';
import type { Muster } from './start';

export async function welcome(muster: Muster): Promise<string> {
  const { url, platform } = muster;
  const { localProvider, folder, settings } = platform;
  // In any role, because the processes that start beside this one have no local provider.
  const workspaceId = localProvider && (await ensureLocalWorkspace(muster));
  if (!settings.roles.includes('api'))
    return `Muster is at ${url}, as ${settings.roles.join(' and ')}, and serves only /health and /metrics`;
  const headline = `Muster is at ${url}, with the console at / and the API's reference at /docs`;
  if (!workspaceId) return headline;

  const token = folder.read(ADMIN_TOKEN_FILE) ?? '';
  return [
    headline,
    '',
    `Sign in to the console with adminPassword from ${folder.path(SECRETS_FILE)}.`,
    `Or call the API as the local admin, whose token is also in ${folder.path(ADMIN_TOKEN_FILE)}:`,
    '',
    `  curl ${url}/v1/admin/agents -H 'X-Workspace-Id: ${workspaceId}' -H 'Authorization: Bearer ${token}'`,
  ].join('\n');
}

/** Gives the id of the local admin's workspace, and creates the first one if the installation has none. */
async function ensureLocalWorkspace({ app, platform }: Muster): Promise<string> {
  const workspaces = await app.get(MembershipService).allWorkspaces();
  if (workspaces.length === 0) {
    const actor = { kind: 'human', id: LOCAL_ADMIN.subject, name: LOCAL_ADMIN.name } as const;
    const start = platform.ids.next();
    await app.get(CommandBus).execute(
      new CreateWorkspace({
        origin: { actor, correlationId: start, causationId: start },
        workspaceId: FIRST_WORKSPACE,
        name: 'Default',
      }),
    );
  }
  return workspaces.find(({ members }) => members.has(LOCAL_ADMIN.subject))?.id ?? FIRST_WORKSPACE;
}
