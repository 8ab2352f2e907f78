import type { Cause, ModelReply } from "../model.ts";

/** Ends an attempt. It is thrown inside a back end and never leaves this package. */
export class Failure {
  /** With `retry`, the call may be tried again: after `afterMs` if the provider named a time. */
  constructor(
    readonly cause: Cause,
    readonly message: string,
    readonly retry?: { afterMs: number | undefined },
  ) {}
}

/** What a provider sent back, in common terms. `ending` is null when the model finished its answer. */
export interface Completion extends Pick<ModelReply, "served" | "usage"> {
  text: string | null;
  ending: Failure | null;
  wrappedIn?: string | undefined;
}

export const REFUSED = new Failure("refused", "the model refused to answer; review the prompt and its sources");
export const TRUNCATED = new Failure("truncated", "the reply was cut off; raise max_tokens=, or ask for less");
export const OVERFLOW = new Failure(
  "context_overflow",
  "the prompt is too long for the model; send less text, or use a model with a larger context",
);

export function unfinished(reason: unknown): Failure {
  const said = typeof reason === "string" ? `it stopped with '${toOneLine(reason)}'` : "it gave no reason for stopping";
  return new Failure("transport", `the model did not finish its answer: ${said}; see the provider's logs`);
}

/** A provider's own words, made safe to print. */
export function toOneLine(text: string): string {
  const line = text
    .slice(0, 1000)
    .replace(/[\s\p{C}]+/gu, " ")
    .trim();
  return line.length > 200 ? `${line.slice(0, 200)}...` : line;
}
