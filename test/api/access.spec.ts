import { generateKeyPairSync } from 'node:crypto';
import { SignJWT, UnsecuredJWT } from 'jose';
import { Api } from '../support/api';
import { useMuster } from '../support/muster';
import { OPERATOR, services, tokenFor } from '../support/services';
import { ACCESS, BODIES, furnish, QUERIES } from './access/index';
import { orphanIn } from './access/core.table';

const ROLES = ['admin', 'editor', 'auditor', 'runner', 'subscriber'];
const muster = useMuster();
let badTokens, stranger, strangersAgent;

beforeAll(async () => {
  const { signingKey } = services.secrets;
  const claims = {
    iss: services.issuer,
    aud: 'muster',
    sub: OPERATOR,
    exp: Math.floor(Date.now() / 1000) + 3600,
  };
  const otherKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  badTokens = {
    'wrong issuer': await tokenFor(OPERATOR, { iss: 'https://elsewhere.example.test' }),
    'wrong audience': await tokenFor(OPERATOR, { aud: 'another-api' }),
    'wrong signature': await tokenFor(OPERATOR, {}, { ...otherKey, kid: signingKey.kid }),
    'HMAC with the public key': await new SignJWT(claims)
      .setProtectedHeader({ alg: 'HS256', kid: signingKey.kid })
      .sign(new TextEncoder().encode(signingKey.n)),
    'no algorithm': new UnsecuredJWT(claims).encode(),
    expired: await tokenFor(OPERATOR, { exp: claims.exp - 7200 }),
    'no expiry': await tokenFor(OPERATOR, { exp: undefined }),
    'made-up agent token': `muster_${Buffer.from('ws:agent').toString('base64url')}.secret`,
  };
  const elsewhere = await muster.workspace();
  stranger = await elsewhere.member('admin');
  strangersAgent = (await furnish(elsewhere)).itself;
});

it('has a row for every route in the OpenAPI document, and no other', async () => {
  const { paths } = await new Api(muster.url).read('/openapi.json');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(routes.sort()).toEqual(Object.keys(ACCESS).sort());
});

describe.each(Object.entries(ACCESS))('%s', (route, who) => {
  const [method, template] = route.split(' ');
  const isInWorkspace = !['anyone', 'signed-in', 'operator'].includes(who);
  const call = (api, parts) =>
    api.send(
      method,
      (template + (QUERIES[route] ?? '')).replace(/{(\w+)}/g, (_, name) => parts[name]),
      BODIES[route],
    );

  async function scene() {
    const admin = await muster.workspace();
    const { itself, parts } = await furnish(admin, route);
    if (route.endsWith('/take-over')) parts.id = await orphanIn(admin);
    return { admin, itself, parts };
  }

  if (who === 'anyone') {
    it('needs no token', async () => {
      const { status, body } = await call(new Api(muster.url), {});
      expect(status === 200 || body.code === 'sign_in_not_configured').toBe(true);
    });
    return;
  }

  it('refuses all but those in the table, and stores nothing for them', async () => {
    const { admin, itself, parts } = await scene();
    const [seen, expected] = [{}, {}];
    const expectStatus = async (name, status, api) => {
      expected[name] = status;
      seen[name] = (await call(api, parts)).status;
    };
    const members = await Promise.all(ROLES.map((role) => admin.member(role)));
    const before = await admin.history();

    await expectStatus('no token', 401, admin.with({ authorization: undefined }));
    for (const [name, token] of Object.entries(badTokens)) await expectStatus(name, 401, admin.bearing(token));
    for (const [index, role] of ROLES.entries()) {
      if (who !== 'signed-in' && !who.split(' ').includes(role)) await expectStatus(role, 403, members[index]);
    }
    if (!who.includes('agent')) await expectStatus('agent token', 403, itself);
    expect(seen).toEqual(expected);
    expect((await admin.history()).filter((type) => type !== 'RequestRefused')).toEqual(before);

    if (!isInWorkspace) return;
    const absent = Object.fromEntries(Object.keys(parts).map((name) => [name, name === 'n' ? 1 : 'absent']));
    for (const outsider of [stranger, strangersAgent]) {
      const naming = (workspaceId) => outsider.with({ 'x-workspace-id': workspaceId });
      const [intruding, missing] = [await call(naming(parts.ws), parts), await call(naming('absent'), absent)];
      expect([intruding.status, intruding.body]).toEqual([404, missing.body]);
    }
    if (template.includes('{id}')) {
      const [foreign, missing] = [await call(stranger, parts), await call(stranger, { ...parts, id: 'absent' })];
      // A PUT of an agent is an upsert, so an id that is not there asks for the fields of a new one.
      expect([foreign.status, foreign.body]).toEqual([route === 'PUT /v1/admin/agents/{id}' ? 400 : 404, missing.body]);
    }
  });

  it('serves those in the table', async () => {
    let shared;
    for (const allowed of who === 'signed-in' ? ['subscriber'] : who.split(' ')) {
      const { admin, itself, parts } = (shared = method === 'GET' && shared ? shared : await scene());
      const api = allowed === 'agent' ? itself : allowed === 'operator' ? admin : await admin.member(allowed);
      const { status, body } =
        route === 'POST /v1/admin/workspaces'
          ? await api.post('workspaces', { id: `${parts.ws}-2`, name: 'Second' })
          : await call(api, template.includes('/projections/') ? { name: 'registry' } : parts);
      expect([allowed, status < 300 || body]).toEqual([allowed, true]);
    }
  });
});
