import type { StateSlice } from '@muster/domain';
import { originEvents, type AgentOrigin } from './origin.events';

export interface OriginState {
  origin: AgentOrigin | null;
}

export const originSlice: StateSlice<OriginState, typeof originEvents> = {
  events: originEvents,
  initial: { origin: null },
  snapshotVersion: 1,
  evolve: (_, { data }) => ({ origin: data }),
};
