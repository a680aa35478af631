import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace, type Attributes, type Span } from '@opentelemetry/api';
import { parseTraceParent } from '@opentelemetry/core';

const tracer = trace.getTracer('muster');

const KINDS = { server: SpanKind.SERVER, client: SpanKind.CLIENT };

/** One piece of work in a trace. With no exporter it records nothing, and only passes its parent on. */
export class TraceSpan {
  private readonly span: Span;
  /** For the work that this one causes, in W3C form. Undefined if nobody is tracing it. */
  readonly traceparent?: string;

  /** A malformed `traceparent` starts a new trace, as the standard asks. */
  constructor(name: string, kind: keyof typeof KINDS, traceparent: string | undefined) {
    const parent = traceparent === undefined ? null : parseTraceParent(traceparent);
    const context = parent ? trace.setSpanContext(ROOT_CONTEXT, { ...parent, isRemote: true }) : ROOT_CONTEXT;
    this.span = tracer.startSpan(name, { kind: KINDS[kind] }, context);
    if (!parent && !this.span.isRecording()) return;
    const { traceId, spanId, traceFlags } = this.span.spanContext();
    this.traceparent = `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;
  }

  /** Attributes must hold no text that a user wrote: a trace cannot be redacted. */
  end(attributes: Attributes, hasFailed: boolean): void {
    if (!this.span.isRecording()) return;
    if (hasFailed) this.span.setStatus({ code: SpanStatusCode.ERROR });
    this.span.setAttributes(attributes).end();
  }
}
