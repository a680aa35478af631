import { ok } from './api';

export const markdown = (frontmatter, body = 'Be useful.') => `---\n${frontmatter}\n---\n\n${body}\n`;

/** `files` maps each path to its text, or to the other fields of the file. */
export function importReport(api, files, options = {}) {
  const sent = Object.entries(files).map(([path, file]) => ({
    path,
    ...(typeof file === 'string' ? { content: file } : file),
  }));
  return ok(api.post('agents/import', { files: sent, ...options }));
}

export async function importInto(api, files, options) {
  return (await importReport(api, files, options)).items;
}

/** Each agent's manager, by name. */
export async function chartOf(api) {
  const agents = await api.list('agents');
  return Object.fromEntries(
    agents.map(({ name, reportsTo }) => [name, agents.find(({ id }) => id === reportsTo)?.name ?? null]),
  );
}
