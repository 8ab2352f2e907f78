// A run's spans, for a host that has a tracer. They hold names from the program's source, counts and verdicts. No key,
// detail, message or value goes into one, since a tracing back end keeps no data policy.

import { LedgerError } from "@shio/ledger";
import type { ModelIdentity, ModelReply } from "@shio/models";
import { Exception, type Steps } from "@shio/values";
import type { Claim } from "../agents/claim.ts";
import { Signal, toException } from "../execution/signals.ts";
import type { Attributes, Span } from "../platform.ts";

export class Spans {
  /** The agents, checks and rules that are running, outermost first. A halt leaves some here for their agent to end. */
  private readonly open: Span[];

  constructor(root: Span) {
    this.open = [root];
  }

  /** Runs a nested agent. */
  *around(name: string, steps: Steps): Steps {
    const depth = this.begin(`invoke_agent ${name}`, agentAttributes(name));
    try {
      const outcome = yield* steps;
      this.end(depth);
      return outcome;
    } catch (thrown) {
      this.end(depth, errorAttributes(thrown));
      throw thrown;
    }
  }

  /** Each `begin` gives the depth that its `end` takes. */
  beginRule(name: string): number {
    return this.begin(`rule ${name}`, { "shio.rule.name": name });
  }

  beginClaim({ site: { kind, name, code } }: Claim): number {
    return this.begin(`${kind} ${name}`, { "shio.check.name": name, "shio.check.code": code ?? undefined });
  }

  endClaim(depth: number, { skipped, undetermined, passed, failed }: Claim): void {
    const verdict = skipped
      ? "skipped"
      : undetermined
        ? "undetermined"
        : passed
          ? "passed"
          : failed
            ? "failed"
            : "false";
    this.end(depth, { "shio.check.result": verdict });
  }

  /** Reads overlap, so each ends by itself. */
  beginRead(name: string, model: ModelIdentity): Span | undefined {
    return this.open.at(-1)?.child(`chat ${model.name}`, "client", {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": model.provider,
      "gen_ai.request.model": model.name,
      "gen_ai.output.type": "json",
      "shio.read.name": name,
    });
  }

  /** Ends the span at this depth, and any that were left open inside it. */
  end(depth: number, attributes: Attributes = {}): void {
    const [own, ...abandoned] = this.open.splice(depth);
    for (const span of abandoned.reverse()) span.end({ "error.type": "_OTHER" });
    own?.end(attributes);
  }

  private begin(name: string, attributes: Attributes): number {
    const depth = this.open.length;
    const span = this.open.at(-1)?.child(name, "internal", attributes);
    if (span) this.open.push(span);
    return depth;
  }
}

export function agentAttributes(name: string): Attributes {
  return { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name };
}

export function errorAttributes(thrown: unknown): Attributes {
  if (thrown instanceof Exception || thrown instanceof Signal) return { "error.type": toException(thrown).typeName };
  return { "error.type": thrown instanceof LedgerError ? thrown.code : "_OTHER" };
}

export function replyAttributes(usage: ModelReply["usage"] | undefined, cause: string | null): Attributes {
  return {
    "gen_ai.usage.input_tokens": usage?.inputTokens ?? undefined,
    "gen_ai.usage.output_tokens": usage?.outputTokens ?? undefined,
    "error.type": cause ?? undefined,
  };
}
