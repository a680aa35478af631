import { text as readAll } from 'node:stream/consumers';
import type { Session } from '../connection/session';
import { Failure } from '../failure';
import { count, time } from '../output/format';
import { withProgress } from '../output/progress';
import { printStderr } from '../output/terminal';

/** The text is not an argument, which would put it in the shell's history. */
export async function redact(
  session: Session,
  { reason, dryRun }: { reason: string; dryRun?: boolean },
): Promise<void> {
  if (process.stdin.isTTY) await printStderr(['Type the text, then Enter and Ctrl-D.']);
  const text = (await readAll(process.stdin)).trim();
  const result = await withProgress('Searching the log', () =>
    session.longRunningApi.redactText({ body: { text, reason, dryRun } }),
  );
  if (result.events === 0)
    throw new Failure('not_found', 'The history does not hold this text. It must match exactly.');
  const found = count(result.events, 'event');
  const done = `Masked the text in ${found}. Its bytes stay in the store until you run \`muster log purge\`.`;
  await session.show(result, [
    ...result.places.map(({ stream, revision, fields }) => `${stream} at revision ${revision}: ${fields.join(', ')}`),
    result.id === null ? `The text is in ${found}. Nothing was changed.` : done,
  ]);
}

export async function listRedactions(session: Session): Promise<void> {
  await session.list(
    await session.api.all('listRedactions'),
    {
      TIME: (redaction) => time(redaction.time),
      BY: ({ by }) => by.name,
      EVENTS: ({ events }) => String(events),
      REASON: ({ reason }) => reason,
    },
    'There are no redactions.',
  );
}
