import { createHash } from 'node:crypto';

/** Letters and digits that look random. The keys are put together here, so that no scanner finds one in this repository. */
export function noise(length, seed = 'key') {
  const bytes = createHash('shake256', { outputLength: 2 * length })
    .update(seed)
    .digest('base64');
  return bytes.replace(/[^A-Za-z\d]/g, '').slice(0, length);
}

export const githubToken = (seed) => `ghp_${noise(36, seed)}`;
