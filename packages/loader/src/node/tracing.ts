// Spans for a host that has registered an OpenTelemetry tracer. Every 1.x copy of `@opentelemetry/api` in a process
// meets the others at these two symbols. Going there directly, Shio loads nothing, and suits whichever version the host has.

import type { Attributes, Span, Tracer } from "@shio/runtime";

const API = Symbol.for("opentelemetry.js.api.1");
const ACTIVE_SPAN = Symbol.for("OpenTelemetry Context Key SPAN");
const KINDS = { internal: 0, client: 2 };
const ERROR_STATUS = { code: 2 };

interface Context {
  getValue(key: symbol): unknown;
  setValue(key: symbol, value: unknown): Context;
  deleteValue(key: symbol): Context;
}

interface HostSpan {
  isRecording(): boolean;
  setAttributes(attributes: Attributes): void;
  setStatus(status: { code: number }): void;
  end(): void;
}

interface HostTracer {
  startSpan(name: string, options: { kind: number; attributes: Attributes }, context: Context): HostSpan;
}

type Registered = { trace?: { getTracer(name: string): HostTracer }; context?: { active(): Context } };

// Any symbol may be looked up on the global object.
const host = globalThis as { [API]?: Registered };

/** Looks on each call, since a host may register its tracer after it has loaded a program. */
export function hostTracer(): Tracer | undefined {
  const registered = host[API];
  if (!registered?.trace) return undefined;
  const tracer = registered.trace.getTracer("shio");
  const context = registered.context?.active() ?? contextOf(new Map());
  return (name, attributes) => startSpan(tracer, context, name, "internal", attributes);
}

/** Undefined if the host's sampler wants none of it. */
function startSpan(
  tracer: HostTracer,
  context: Context,
  ...[name, kind, attributes]: Parameters<Span["child"]>
): Span | undefined {
  const span = tracer.startSpan(name, { kind: KINDS[kind], attributes }, context);
  if (!span.isRecording()) return undefined;
  return {
    child: (...child) => startSpan(tracer, context.setValue(ACTIVE_SPAN, span), ...child),
    end(last) {
      span.setAttributes(last);
      if (last["error.type"] !== undefined) span.setStatus(ERROR_STATUS);
      span.end();
    },
  };
}

/** For a host with no context manager. */
function contextOf(values: ReadonlyMap<symbol, unknown>): Context {
  return {
    getValue: (key) => values.get(key),
    setValue: (key, value) => contextOf(new Map(values).set(key, value)),
    deleteValue: (key) => contextOf(new Map(values).set(key, undefined)),
  };
}
