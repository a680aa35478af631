import type { Schemas } from '@muster/client';

export function authorOf({ author, proposedBy }: Schemas['VersionInfo']): string {
  return proposedBy ? `${proposedBy.name} (approved by ${author.name})` : author.name;
}
