import { Lease } from './lease';
import { Progress } from './progress';

/** Longer than any read. */
const RETIRED_FOR_MS = 30_000;

/** Long enough that no process of the earlier release is merely restarting. */
const ABANDONED_AFTER_MS = 10 * 60_000;

/** Drops the collections that a projection has left behind: replaced generations and earlier versions. */
export async function sweep(progress: Progress): Promise<void> {
  await dropUnused(progress);
  for (const { _id, name, version } of await progress.earlierVersions()) {
    if (!(await new Lease(progress.db, _id).isUnheldFor(ABANDONED_AFTER_MS))) continue;
    const abandoned = new Progress(progress.db, { name, version, indexes: {} });
    await abandoned.remove();
    await dropUnused(abandoned);
  }
}

async function dropUnused(progress: Progress): Promise<void> {
  // Listed first, so that a generation which begins meanwhile is not taken for an orphan.
  const collections = await progress.db.listCollections({}, { nameOnly: true }).toArray();
  const doc = await progress.read();
  const recent = doc?.retired.filter(({ at }) => Date.now() - at.getTime() < RETIRED_FOR_MS) ?? [];
  const inUse = [doc?.live, doc?.next, ...recent].map((generation) => generation?.id);

  for (const { name } of collections) {
    const generation = name.startsWith(`${progress.id}.`) ? name.split('.')[2] : undefined;
    if (generation !== undefined && !inUse.includes(generation)) await progress.db.dropCollection(name);
  }
  const gone = doc?.retired.map(({ id }) => id).filter((id) => !inUse.includes(id)) ?? [];
  if (gone.length > 0) await progress.forgetRetired(gone);
}
