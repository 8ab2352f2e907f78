import type { Body, CheckItem } from "@shio/ledger";
import type { Rehearsal } from "@shio/runtime";
import { Dict, decode, equals, List, repr, str, Tuple, type Value } from "@shio/values";
import { actionsOf } from "../records/compare.ts";
import type { Case } from "./case.ts";

/** Each way in which a run was not what its case expects. */
export function judge({ expected }: Case, { body, outcome }: Rehearsal): string[] {
  const error = expected.error === undefined ? undefined : str(expected.error);
  if (body.error && body.error.type !== error) {
    const place = body.error.line === null ? "" : ` (${body.error.file}:${body.error.line})`;
    return [`the run raised ${body.error.type}: ${str(decode(body.error.message))}${place}`];
  }
  const calls = actionsIn(body);
  return [
    ...(error && !body.error ? [`the run should raise ${error}, but returned ${repr(outcome)}`] : []),
    ...(expected.checks ? checkFaults(expected.checks, body.checks) : []),
    ...(expected.outcome === undefined || fits(outcome, expected.outcome)
      ? []
      : [`the outcome is ${repr(outcome)}, not ${repr(expected.outcome)}`]),
    ...(!expected.calls || calls.join() === expected.calls.join()
      ? []
      : [`the actions are [${calls.join(", ")}], not [${expected.calls.join(", ")}]`]),
  ];
}

/** What a run did to the world, and what its outcome would have had settled with no person asked. */
export function actionsIn(body: Body): string[] {
  const settlements = body.status === "decided" ? (body.settlements ?? []) : [];
  return [...actionsOf(body), ...settlements.map(({ outcome }) => `settle ${outcome ?? "*"}`)];
}

export function isFailure({ kind, passed, skipped, detail }: CheckItem): boolean {
  return !passed && !skipped && (kind !== "when" || detail !== null);
}

/** True if every result passed, "skipped" if none ran, and else False. */
export function summaryOf(results: readonly CheckItem[]): Value {
  const ran = results.filter(({ skipped }) => !skipped);
  return ran.length === 0 ? "skipped" : ran.every(({ passed }) => passed);
}

/** A check that the case does not name must not fail. */
function checkFaults(expected: ReadonlyMap<string, Value>, checks: readonly CheckItem[]): string[] {
  const detailOf = (name: string): string => {
    const failure = checks.find((check) => check.name === name && isFailure(check));
    return failure?.detail ? `: ${str(decode(failure.detail))}` : "";
  };
  const wrong = [...expected].flatMap(([name, wanted]) => {
    const results = checks.filter((check) => check.name === name);
    if (results.length === 0) return `the check '${name}' did not run`;
    return summaryOf(results) === wanted
      ? []
      : `the check '${name}' is ${str(summaryOf(results))}, not ${str(wanted)}${detailOf(name)}`;
  });
  const unnamed = new Set(
    checks
      .filter((check) => check.kind === "check" && isFailure(check) && !expected.has(check.name))
      .map(({ name }) => name),
  );
  return [...wrong, ...[...unnamed].map((name) => `the check '${name}' failed too${detailOf(name)}`)];
}

/** An expected dict names only the keys that matter, unless it is empty. `True` is not 1. */
function fits(actual: Value | undefined, expected: Value): boolean {
  if (actual === undefined) return false;
  if (typeof actual === "boolean" || typeof expected === "boolean") return actual === expected;
  if (expected instanceof Dict && actual instanceof Dict && expected.size > 0)
    return [...expected.entries()].every(([key, item]) => fits(actual.get(key), item));
  if (expected instanceof List && (actual instanceof List || actual instanceof Tuple)) {
    return (
      expected.items.length === actual.items.length &&
      expected.items.every((item, index) => fits(actual.items[index], item))
    );
  }
  return equals(actual, expected);
}
