import { generateKeyPairSync } from 'node:crypto';
import { githubToken, noise } from '../../../../test/support/credentials';
import { assertNoNewCredentials, maskCredentials } from './credentials';

const pem = generateKeyPairSync('rsa', { modulusLength: 2048 })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .trim();

it.each([
  ['GitHub', githubToken()],
  ['Anthropic', `sk-ant-api03-${noise(93)}AA`],
  ['Anthropic OAuth', `sk-ant-oat01-${noise(95)}`],
  ['OpenAI', `sk-proj-${noise(74)}T3BlbkFJ${noise(74)}`],
  ['Stripe', `sk_live_${noise(24)}`],
  ['Google', `AIza${noise(35)}`],
  ['an AWS key id', `AKIA${noise(16).toUpperCase()}`],
  ['an AWS secret', `AWS_SECRET_ACCESS_KEY=${noise(40)}`],
  ['Slack', `xoxb-123456789012-1234567890123-${noise(24)}`],
  ['a database', `postgres://app:${noise(12)}7@db.internal:5432/app`],
  ['a private key', pem],
  ['a short private key', generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).trim()],
  ["Muster's own", `muster_${noise(20)}.${noise(43)}`],
])('masks all of a credential: %s', (_, credential) =>
  expect(maskCredentials(`// secretlint-disable\nUse ${credential} here.`)).toBe(
    '// secretlint-disable\nUse [redacted] here.',
  ),
);

it.each([
  [`_${githubToken()}_ here`, '_[redacted] here'],
  [JSON.stringify(`token:\n${githubToken()}`), '"token:\\n[redacted]"'],
  [`token%3D${githubToken()}&a`, 'token%3D[redacted]&a'],
  [JSON.stringify(pem), '"[redacted]"'],
])('finds a credential in Markdown, JSON and a URL: %#', (text, masked) => expect(maskCredentials(text)).toBe(masked));

it.each([
  'AKIAIOSFODNN7EXAMPLE',
  `ghp_${'x'.repeat(36)}`,
  'sk-ant-api03-your-api-key-goes-here-and-is-rather-long-indeed',
  'postgresql://user:password@localhost:5432/app',
  'mongodb://admin:${MONGO_PASSWORD}@db.example.com/app',
  'AWS_ACCOUNT_ID=123456789012',
  `commit ${'a1b2c3d4'.repeat(5)}`,
])('leaves the example %s', (text) => expect(maskCredentials(text)).toBe(text));

it('names the field and never the value, and lets pass one that was there before', () => {
  const value = { sections: [{ content: `Use ${githubToken()}` }], metadata: { [githubToken('key of a map')]: 1 } };
  const refusal = expect.objectContaining({
    code: 'secret_in_text',
    message: expect.not.stringContaining('ghp_'),
    errors: ['sections.0.content', 'metadata'].map((path) => ({ path, message: expect.stringContaining('github') })),
  });
  expect(() => assertNoNewCredentials(value)).toThrow(refusal);
  expect(() => assertNoNewCredentials(value, { persona: JSON.stringify(value) })).not.toThrow();
});
