import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isLoopback } from '@muster/local-conventions';
import { importJWK, SignJWT } from 'jose';
import type Provider from 'oidc-provider';
import type { DataFolder } from './data-folder';
import { freePort, LOOPBACK } from './ports';
import { LOCAL_ADMIN, providerConfiguration } from './provider-configuration';
import { providerSecrets, type ProviderSecrets } from './provider-secrets';
import { signIn } from './provider-sign-in';

const PORT_FILE = 'local-provider.port';

/** A real OIDC provider for one machine, with one human account and one service client. */
export class LocalProvider {
  private constructor(
    readonly issuer: string,
    readonly secrets: ProviderSecrets,
    private readonly audience: string,
    private readonly server: Server,
  ) {}

  /** It keeps its port where it can: the port is part of the issuer, and so of every token. */
  static async start(folder: DataFolder, audience: string, publicUrls: string[]): Promise<LocalProvider> {
    const Provider = await loadProvider();
    const secrets = providerSecrets(folder);
    const port = await freePort(Number(folder.read(PORT_FILE) ?? 0));
    folder.write(PORT_FILE, String(port));

    const issuer = `http://${LOOPBACK}:${port}`;
    const callbacks = publicUrls.map((url) => `${url}/auth/callback`);
    const provider = new Provider(issuer, providerConfiguration(secrets, audience, callbacks));
    const server = createServer(listenerOf(provider, secrets, publicUrls[0])).listen(port, LOOPBACK);
    await once(server, 'listening');
    return new LocalProvider(issuer, secrets, audience, server);
  }

  async adminToken(lifetime: string): Promise<string> {
    const { signingKey } = this.secrets;
    return new SignJWT({ name: LOCAL_ADMIN.name, client_id: 'muster-cli' })
      .setProtectedHeader({ alg: 'RS256', typ: 'at+jwt', kid: signingKey.kid })
      .setIssuer(this.issuer)
      .setAudience(this.audience)
      .setSubject(LOCAL_ADMIN.subject)
      .setIssuedAt()
      .setExpirationTime(lifetime)
      .sign(await importJWK(signingKey, 'RS256'));
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }
}

/** On Node 20 the library warns of an "Unsupported runtime" as it loads. Muster's tests run it there, so drop that line. */
async function loadProvider(): Promise<typeof Provider> {
  const { warn } = console;
  console.warn = (...message: unknown[]): void => {
    if (!String(message[0]).includes('Unsupported runtime')) warn(...message);
  };
  return (await import('oidc-provider').finally(() => (console.warn = warn))).default;
}

function listenerOf(
  provider: Provider,
  secrets: ProviderSecrets,
  musterUrl: string | undefined,
): (request: IncomingMessage, response: ServerResponse) => void {
  const protocol = provider.callback();
  return (request, response) => {
    // A page elsewhere can reach loopback through a name of its own that it points here.
    if (!isLoopback((request.headers.host ?? '').replace(/:\d+$/, ''))) {
      response.writeHead(403).end('The local provider answers on loopback only.');
    } else if (request.url?.startsWith('/interaction/')) {
      signIn(provider, secrets.adminPassword, request, response).catch(() => {
        // It has expired or, as after Back, is already finished.
        response.writeHead(303, { location: musterUrl }).end();
      });
    } else {
      void protocol(request, response);
    }
  };
}
