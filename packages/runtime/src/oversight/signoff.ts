import { ambient, Dict, fail, repr, ShioSet, type Steps, str, type Value } from "@shio/values";
import { Claim, isSmall } from "../agents/claim.ts";
import { toData } from "../agents/data.ts";
import { describe, Halt, toException } from "../execution/signals.ts";
import { nextEpoch, type Strand } from "../execution/strand.ts";
import type { Run } from "../records/run.ts";
import { fieldsNamed, isMatch, itemsOf, wrappedIn } from "./matching.ts";
import { asDecided, Request } from "./request.ts";

/** Gives a field of the outcome, or else the fallback. */
type Field = (name: string, fallback?: Value) => Value | undefined;

/** A `signoff` statement, as the compiler writes it. */
export interface SignoffRule {
  /** Null for `*`. */
  outcome: string | null;
  roles: readonly string[];
  /** The condition as it is written; null when there is none. */
  text: string | null;
  /** Before it tests, it hands `show` the value of each name in the condition. */
  test(field: Field, show: (values: [name: string, value: Value | undefined][]) => void): Steps<boolean>;
  /** For each name after `maker`: the outcome's field and the agent's variable of that name. */
  makers(field: Field): [name: string, ...values: (Value | undefined)[]][];
}

/** Runs the body of an agent that declares sign-offs. It gives PENDING in place of an outcome that needs one. */
export function* underSignoff(strand: Strand, run: Run, rules: readonly SignoffRule[], body: Steps): Steps {
  run.signingAgents++;
  try {
    const outcome = toData(yield* body, "an agent");
    const decided = asDecided(outcome);
    const request = yield* requestFor(strand, rules, decided);
    if (!request) return outcome;
    run.request ??= new Request();
    run.request.add(request.roles, request.because, request.makers);
    return request.toPending(decided);
  } finally {
    run.signingAgents--;
  }
}

function* requestFor(strand: Strand, rules: readonly SignoffRule[], outcome: Value): Steps<Request | null> {
  const request = new Request();
  const listed = itemsOf(outcome).map(({ value }) => value);
  const items = listed.length > 0 ? listed : [outcome];
  const withWrapped = items.concat(items.flatMap(wrappedIn));
  const matches = rules.flatMap((rule) =>
    (rule.outcome === null ? items : withWrapped)
      .filter((item) => isMatch(rule.outcome, item))
      .map((item) => ({ rule, item })),
  );
  for (const { rule, item } of matches) {
    const because = yield* reasonFor(strand, rule, item);
    if (because !== null) request.add(rule.roles, [because], []);
  }
  if (request.roles.length === 0) return null;
  // A signature approves the whole outcome, so a maker is barred even if another clause or item asked for it.
  for (const { rule, item } of matches) request.add([], [], makersOf(rule, item));
  return request;
}

/** The condition is as pure as a check. One that cannot be evaluated needs sign-off. */
function* reasonFor(strand: Strand, rule: SignoffRule, item: Value): Steps<string | null> {
  if (rule.text === null)
    return rule.outcome === null ? "every outcome needs sign-off" : `the outcome is ${rule.outcome}`;
  const { floor } = ambient;
  let shown = "";
  strand.claim = new Claim(
    { kind: "when", name: "signoff", code: null, text: null, after: [], paths: [] },
    false,
    floor,
  );
  ambient.floor = nextEpoch();
  try {
    const holds = yield* rule.test(fieldOf(item), (values) => {
      shown = values
        .flatMap(([name, value]) => (value !== undefined && isSmall(value) ? `${name}=${spell(value)}` : []))
        .join(", ");
    });
    return holds ? rule.text + (shown && ` (${shown})`) : null;
  } catch (thrown) {
    if (thrown instanceof Halt) throw thrown;
    return `${rule.text} could not be evaluated (${describe(toException(thrown))})`;
  } finally {
    strand.claim = null;
    ambient.floor = floor;
  }
}

function fieldOf(item: Value): Field {
  return (name, fallback) => {
    const found = item instanceof Dict ? item.get(name) : undefined;
    return found !== undefined ? found : name === "outcome" ? item : fallback;
  };
}

/** A maker who cannot be found could sign their own request, so the run fails instead. */
function makersOf(rule: SignoffRule, item: Value): string[] {
  const named = rule.makers(fieldOf(item)).flatMap(([name, ...values]) => {
    const found = values.filter((value) => value !== undefined);
    return found.length > 0
      ? found
      : fail("NameError", `the maker '${name}' is neither a field of the outcome nor a parameter`);
  });
  return [...fieldsNamed(item, ["maker"]), ...named].flatMap(namesIn);
}

/** A maker may be several people, or a person's details, of which any could be the name that they sign by. */
function namesIn(maker: Value): string[] {
  return itemsOf(maker).flatMap(({ value }) => {
    if (value instanceof Dict) return [...value.entries()].flatMap(([, detail]) => namesIn(detail));
    if (value instanceof ShioSet) return value.keyList().flatMap(namesIn);
    return value === null ? [] : str(value);
  });
}

function spell(value: Value): string {
  return typeof value === "string" ? repr(value) : str(value);
}
