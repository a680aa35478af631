import type { ProjectionStatus } from '@muster/projections';
import { Counter, Gauge, Registry } from 'prom-client';
import { Durations } from './exported-metrics';

const BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5];

/** Labels hold only values of which there are few: route templates, categories and workspace ids. */
export class Metrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];

  readonly requests = new Durations({
    name: 'muster_http_request_duration_seconds',
    help: 'HTTP requests, by route and status.',
    labelNames: ['method', 'route', 'status'],
    buckets: BUCKETS,
    registers: this.registers,
  });

  readonly appends = new Durations({
    name: 'muster_append_duration_seconds',
    help: 'Appends to the event log, by outcome: stored, conflict or failed.',
    labelNames: ['category', 'outcome'],
    buckets: BUCKETS,
    registers: this.registers,
  });

  readonly conflicts = new Counter({
    name: 'muster_append_conflicts_total',
    help: 'Appends that lost to another writer, and were decided again.',
    registers: this.registers,
  });

  readonly events = new Counter({
    name: 'muster_events_appended_total',
    help: 'Events that this process has appended.',
    labelNames: ['type'],
    registers: this.registers,
  });

  readonly unreadable = new Counter({
    name: 'muster_unreadable_event_answers_total',
    help: 'Requests that were answered with 503 because of an event that cannot be read.',
    registers: this.registers,
  });

  private readonly lag = new Gauge({
    name: 'muster_projector_lag_seconds',
    help: 'The age of the oldest event that a projector has yet to handle.',
    labelNames: ['name'],
    registers: this.registers,
  });

  private readonly failed = new Gauge({
    name: 'muster_projector_failed',
    help: '1 while an event that a projector cannot handle stops it, for one workspace or for all.',
    labelNames: ['name'],
    registers: this.registers,
  });

  private readonly up = new Gauge({
    name: 'muster_store_up',
    help: '1 while a store answers and, for the event log, takes writes.',
    labelNames: ['store'],
    registers: this.registers,
  });

  observeHealth(
    stores: Record<string, 'up' | 'down'>,
    projections: Pick<ProjectionStatus, 'name' | 'state' | 'lagMs'>[],
  ): void {
    for (const [store, state] of Object.entries(stores)) this.up.set({ store }, Number(state === 'up'));
    this.lag.reset();
    this.failed.reset();
    for (const { name, state, lagMs } of projections) {
      this.lag.set({ name }, lagMs / 1000);
      this.failed.set({ name }, Number(state === 'failed' || state === 'degraded'));
    }
  }
}
