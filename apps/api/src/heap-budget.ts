import { constants, PerformanceObserver, type NodeGCPerformanceDetail } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const BUDGET_BYTES = 210 * 1024 * 1024;

/** With less room than this, collecting would take more time than serving. */
const LEAST_GROWTH_PERCENT = 25;

/**
 * On a machine with memory to spare, V8 lets the heap grow to four times what is in use before it collects.
 * This has it collect at the budget instead. It is no limit: a heap that needs more grows past it.
 */
export function keepHeapNearBudget(): void {
  const adjust = (): void => {
    const percent = Math.round(100 * (BUDGET_BYTES / getHeapStatistics().used_heap_size - 1));
    setFlagsFromString(`--heap-growing-percent=${Math.max(LEAST_GROWTH_PERCENT, percent)}`);
  };
  adjust();
  new PerformanceObserver((list) => {
    const kinds = list
      .getEntries()
      .map((entry) => (entry as unknown as { detail: NodeGCPerformanceDetail }).detail.kind);
    if (kinds.includes(constants.NODE_PERFORMANCE_GC_MAJOR)) adjust();
  }).observe({ type: 'gc' });
}
