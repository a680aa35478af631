import type { AnyBulkWriteOperation, ClientSession, Collection, Filter } from 'mongodb';
import { bounded } from './mongo';
import type { Keyed } from './projection';

/** One collection as a batch of events sees it. However often a document changes, it is written once. */
export class Documents<Doc extends Keyed> {
  /** What the collection holds, as far as it was asked. */
  private readonly stored = new Map<string, Doc | undefined>();
  private readonly changed = new Map<string, Doc | undefined>();

  constructor(private readonly collection: Collection<Doc>) {}

  get isChanged(): boolean {
    return this.changed.size > 0;
  }

  /** Fetches, in one query, the documents that the batch is going to `get`. */
  async load(ids: Iterable<string>): Promise<void> {
    const wanted = [...new Set(ids)].filter((id) => !this.stored.has(id));
    if (wanted.length === 0) return;
    const found = await bounded(this.collection.find({ _id: { $in: wanted } } as Filter<Doc>).toArray());
    for (const id of wanted) this.stored.set(id, undefined);
    for (const doc of found as Doc[]) this.stored.set(doc._id, doc);
  }

  get(id: string): Doc | undefined {
    if (this.changed.has(id)) return this.changed.get(id);
    if (!this.stored.has(id)) throw new Error(`${id} of ${this.collection.collectionName} was not loaded.`);
    return this.stored.get(id);
  }

  /** For a document that earlier events must have made. */
  require(id: string): Doc {
    const doc = this.get(id);
    if (!doc) throw new Error(`${this.collection.collectionName} has no document ${id}.`);
    return doc;
  }

  /** A document that was not loaded is taken to be new. */
  set(doc: Doc): void {
    this.changed.set(doc._id, doc);
  }

  delete(id: string): void {
    this.changed.set(id, undefined);
  }

  async flush(session: ClientSession): Promise<void> {
    const writes = [...this.changed].map(([_id, doc]) => {
      if (!doc) return { deleteOne: { filter: { _id } } };
      return this.stored.get(_id)
        ? { replaceOne: { filter: { _id }, replacement: doc } }
        : { insertOne: { document: doc } };
    });
    if (writes.length === 0) return;
    await this.collection.bulkWrite(writes as AnyBulkWriteOperation<Doc>[], { session, ordered: false });
  }
}
