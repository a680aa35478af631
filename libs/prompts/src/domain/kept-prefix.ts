import type { StreamKind } from '@muster/kernel';

export interface PrefixKept {
  prefix: string;
}

/** One stream for each agent and hash, as a later release may render the same version differently. */
export const prefixStream: StreamKind<string | null, { type: 'PrefixKept'; data: PrefixKept }> = {
  category: 'prefix',
  events: { PrefixKept: { summary: null } },
  initial: null,
  evolve: (_, { data }) => data.prefix,
};
