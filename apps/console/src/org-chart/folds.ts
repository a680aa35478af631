import { useState } from 'react';
import { useParam, useSetParams } from '../ui/url-state';
import { levelsWithin, type ChartEntry } from './tree';

const INITIAL_ROWS = 40;

interface Folds {
  isOpen: (agent: ChartEntry) => boolean;
  toggle: (agent: ChartEntry) => void;
  openAll: () => void;
  closeAll: () => void;
}

/** Keeps the folds in the URL, so that Back and a link restore them: how many `levels` are open, and the exceptions. */
export function useFolds(chart: ChartEntry[]): Folds {
  const [fitting] = useState(() => levelsWithin(chart, INITIAL_ROWS));
  const setParams = useSetParams();
  const chosen = Number(useParam('levels')[0]);
  const levels = Number.isNaN(chosen) ? fitting : chosen;
  const toggled = new Set(useParam('toggled')[0]?.split(','));
  return {
    isOpen: ({ agentId, depth }) => depth < levels !== toggled.has(agentId),
    toggle({ agentId }) {
      const ids = toggled.has(agentId) ? [...toggled].filter((id) => id !== agentId) : [...toggled, agentId];
      setParams({ levels: String(levels), toggled: ids.join(',') });
    },
    openAll: () => setParams({ levels: String(Infinity), toggled: null }),
    closeAll: () => setParams({ levels: '0', toggled: null }),
  };
}
