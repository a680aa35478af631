import { readdirSync } from 'node:fs';

// Who may call each route, written out apart from the code that enforces it, in one table for each area.
const tables = readdirSync(__dirname)
  .filter((file) => file.endsWith('.table.ts'))
  .map((file) => jest.requireActual(`./${file}`));

export const ACCESS = Object.assign({}, ...tables.map((table) => table.ACCESS));
export const QUERIES = Object.assign({}, ...tables.map((table) => table.QUERIES));
export const BODIES = Object.assign({}, ...tables.map((table) => table.BODIES));

/** Fills a workspace with one of everything that a path can name, and gives the value of each path part. */
export async function furnish(admin, route = '') {
  const scene = { itself: undefined, parts: {} };
  for (const table of tables) {
    const { itself = scene.itself, parts } = (await table.furnish?.(admin, scene, route)) ?? {};
    Object.assign(scene, { itself, parts: { ...scene.parts, ...parts } });
  }
  return scene;
}
