import { constants, PerformanceObserver, type NodeGCPerformanceDetail } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** For the code, the prompts and the work in hand. */
const BESIDE_CACHE_BYTES = 72 * 1024 * 1024;

const COMPACT_ABOVE_BUDGETS = 1.25;

/** With less room than the least, collecting takes more time than serving. */
const GROWTH_PERCENT = { least: 25, most: 150 };

/**
 * On a machine with memory to spare, V8 lets the heap grow to four times what is in use before it collects,
 * and hardly compacts it. This has it collect at the budget, and compact a heap that is well past it.
 * It is no limit: a heap that needs more grows past it.
 */
export function keepHeapNearBudget(cacheBytes: number): void {
  const budget = cacheBytes + BESIDE_CACHE_BYTES;
  let used = adjust(budget, 0);
  new PerformanceObserver((list) => {
    const kinds = list
      .getEntries()
      .map((entry) => (entry as unknown as { detail: NodeGCPerformanceDetail }).detail.kind);
    if (kinds.includes(constants.NODE_PERFORMANCE_GC_MAJOR)) used = adjust(budget, used);
  }).observe({ type: 'gc' });
}

/** Gives the bytes in use. */
function adjust(budget: number, usedBefore: number): number {
  const { used_heap_size: used, total_heap_size: held } = getHeapStatistics();
  // V8 applies the percentage to what the next collection leaves, which is more while caches are filling.
  const expected = used + 2 * Math.max(0, used - usedBefore);
  const room = Math.round(100 * (budget / expected - 1));
  const percent = Math.min(GROWTH_PERCENT.most, Math.max(GROWTH_PERCENT.least, room));
  setFlagsFromString(`--heap-growing-percent=${percent}`);
  setFlagsFromString(
    held > COMPACT_ABOVE_BUDGETS * budget ? '--optimize-for-size' : '--no-optimize-for-size',
  );
  return used;
}
