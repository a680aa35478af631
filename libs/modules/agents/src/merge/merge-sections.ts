import type { Section } from '../definition/definition';
import { isOnAllSides, mapSides, type Sides, type ThreeWayMerge } from './three-way';

/** One side's sections, in its order. Each is keyed by the name that it had in the base, so a rename keeps its key. */
type Tracked = Map<string, Section>;

/** Merges each section's name and text, and their order, separately. */
export function mergeSections(merge: ThreeWayMerge, sides: Sides<Section[]>): Section[] {
  return merge.value('sections', sides, () => {
    const tracked = mapSides(sides, (sections) => track(sides.base, sections));
    const sections = mergeOrder(merge, tracked).flatMap(
      (key) =>
        mergeSection(
          merge,
          `sections.${key}`,
          mapSides(tracked, (side) => side.get(key)),
        ) ?? [],
    );
    const hasRepeatedName = new Set(sections.map(({ name }) => name)).size < sections.length;
    return hasRepeatedName ? merge.conflict('sections', sides) : sections;
  });
}

function mergeSection(merge: ThreeWayMerge, field: string, sides: Sides<Section | undefined>): Section | undefined {
  if (!isOnAllSides(sides)) return merge.value(field, sides);
  return {
    name: merge.value(
      `${field}.name`,
      mapSides(sides, ({ name }) => name),
    ),
    content: merge.text(
      field,
      mapSides(sides, ({ content }) => content),
    ),
  };
}

/** A new name counts as a rename if its text is that of a section which is gone. */
function track(base: Section[], side: Section[]): Tracked {
  const [before, now] = [new Set(base.map(({ name }) => name)), new Set(side.map(({ name }) => name))];
  const gone = new Map(base.flatMap(({ name, content }) => (now.has(name) ? [] : [[content, name] as const])));
  return new Map(
    side.map((section) => {
      const formerName = before.has(section.name) ? undefined : gone.get(section.content);
      if (formerName !== undefined) gone.delete(section.content);
      return [formerName ?? section.name, section];
    }),
  );
}

/** Takes the order of the side that reordered, and puts the other side's further sections after their predecessors. */
function mergeOrder(merge: ThreeWayMerge, tracked: Sides<Tracked>): string[] {
  const isEverywhere = (key: string): boolean => isOnAllSides(mapSides(tracked, (side) => side.get(key)));
  const orders = mapSides(tracked, (side) => [...side.keys()].filter(isEverywhere));
  const followsCurrent = merge.value('sections (order)', orders) === orders.current;
  const [leading, other] = followsCurrent ? [tracked.current, tracked.incoming] : [tracked.incoming, tracked.current];

  const order = [...leading.keys()];
  let position = 0;
  for (const key of other.keys()) {
    if (!leading.has(key)) order.splice(position, 0, key);
    position = order.indexOf(key) + 1;
  }
  return order;
}
