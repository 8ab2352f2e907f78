import type { Body, Json, SettlementItem, SignoffRequest } from "@shio/ledger";
import type { Draft } from "@shio/policy";
import { type Exception, encode, exceptions, type Value } from "@shio/values";
import type { Strand } from "../execution/strand.ts";
import type { Request } from "../oversight/request.ts";
import type { Log, Run } from "./run.ts";

/** How a run ended: with what it decided and the actions that this calls for, or with an error and neither. */
export interface Ending {
  outcome: Value;
  settlements: readonly SettlementItem[];
  error: Exception | null;
}

/** A run's record with all its values in place, before it is sealed. */
export function toDraft(strand: Strand, run: Run, log: Log, ending: Ending, wantsVault: boolean): Draft {
  const classified = [...strand.session.classified, ...log.classified];
  return { body: toBody(strand, run, log, ending), classified, classes: log.classes, wantsVault };
}

function toBody({ session, settings }: Strand, run: Run, log: Log, { outcome, error, settlements }: Ending): Body {
  const request = error ? null : run.request;
  return {
    format: 1,
    id: log.id,
    agent: run.agent,
    time: new Date(log.time).toISOString(),
    actor: settings.actor,
    jurisdiction: settings.jurisdiction,
    program: session.stamp,
    status: error ? (error.type === exceptions.Undecided ? "undecided" : "failed") : request ? "pending" : "decided",
    inputs: log.inputs,
    reads: log.reads,
    checks: log.checks,
    rules: log.rules,
    journal: [...session.journal, ...log.journal],
    // A retry gives this outcome back, with its keys in their order.
    outcome: encode(outcome, run.isKeyed),
    error: error && {
      type: error.typeName,
      message: encode(error.str(), false),
      file: error.place?.file ?? null,
      line: error.place?.line ?? null,
    },
    reasons: Array.from(log.reasons, ([code, text]) => ({ code, text })),
    undetermined: [...new Set(log.checks.filter((check) => check.undetermined).map((check) => check.name))],
    ...(run.governance?.tables.size ? { tables: [...run.governance.tables.values()] } : undefined),
    ...(request && { signoff: toSignoffRequest(request, run, settings.actor) }),
    ...(settlements.length > 0 ? { settlements: [...settlements] } : undefined),
  };
}

function toSignoffRequest({ roles, because, makers }: Request, run: Run, actor: string | null): SignoffRequest {
  const encoded = (texts: Iterable<string>): Json[] => Array.from(texts, (text) => encode(text, false));
  const request = { roles, because: encoded(because), makers: encoded(makers), requested_by: actor };
  return run.governance?.rules.approvers.length ? { ...request, listed: true } : request;
}
