import type { CheckpointDoc } from './checkpoint-docs';
import type { CheckpointStore } from './checkpoint-store';
import type { Leases } from './leases';

const RETIRED_FOR_MS = 30_000;

/** Long enough to be sure that no process of the earlier release is just restarting. */
const ABANDONED_AFTER_MS = 10 * 60_000;

/** Drops what a projection has left behind: replaced generations, earlier versions and other numbers of partitions. */
export async function dropUnusedCollections(checkpoints: CheckpointStore, leases: Leases): Promise<void> {
  const { docs, id, projection } = checkpoints;
  await dropUnused(checkpoints, id);
  const others = { name: projection.name, version: { $lte: projection.version }, _id: { $ne: id } };
  for (const { _id } of await docs.find(others).toArray()) {
    if (!(await leases.isUnheldFor(_id, ABANDONED_AFTER_MS))) continue;
    // The ids of the other partitions go on with `/`, and `0` sorts just after that.
    await docs.deleteMany({ $or: [{ _id }, { _id: { $gt: `${_id}/`, $lt: `${_id}0` } }] });
    await dropUnused(checkpoints, _id);
  }
}

async function dropUnused({ db, docs }: CheckpointStore, _id: string): Promise<void> {
  const collections = await db.listCollections({}, { nameOnly: true }).toArray();
  const { live, next, retired = [] }: Partial<CheckpointDoc> = (await docs.findOne({ _id })) ?? {};
  const recent = retired.filter(({ at }) => Date.now() - at.getTime() < RETIRED_FOR_MS);
  const inUse = [live, next, ...recent].map((generation) => generation?.id);

  for (const { name } of collections) {
    const generation = name.startsWith(`${_id}.`) ? name.split('.')[2] : undefined;
    if (generation !== undefined && !inUse.includes(generation)) await db.dropCollection(name);
  }
  const gone = retired.map(({ id }) => id).filter((id) => !inUse.includes(id));
  if (gone.length > 0) await docs.updateOne({ _id }, { $pull: { retired: { id: { $in: gone } } } });
}
