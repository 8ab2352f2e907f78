import { copy, defineMethods, fail, List, type MethodTable, repr, ShioObject, Struct, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import type { Claim } from "./claim.ts";
import type { Results } from "./results.ts";

const METHODS = defineMethods<Checks>({
  "failures(key?)": ({ results }, key = null) => toEntries(key === null ? results.failures : results.failuresWith(key)),
  "failed(name, key?)": (checks, name, key = null) => {
    const known = checks.known(name);
    const { results } = checks;
    return key === null
      ? results.tally(known).failed
      : results.failuresWith(key).some(({ site }) => site.name === known);
  },
  "passed(name)": (checks, name) => checks.results.passedSince(checks.known(name), 0),
  "skipped(name)": (checks, name) => checks.results.tally(checks.known(name)).skipped,
  "ran(name)": (checks, name) => checks.results.tally(checks.known(name)).ran,
});

/** What a program knows as `checks`. */
export class Checks extends ShioObject {
  constructor(readonly results: Results) {
    super();
  }

  get typeName(): string {
    return "checks";
  }

  override attribute(name: string): Value | undefined {
    return name === "records" ? toEntries(this.results.claims) : undefined;
  }

  override methodTable(): MethodTable {
    return METHODS;
  }

  /** A misspelt name must not read as "nothing failed". */
  known(name: Value): string {
    if (typeof name === "string" && this.results.places.has(name)) return name;
    return fail("ValueError", `this agent has no check ${repr(name)}`);
  }
}

/** A key and a detail hold model text, so they are there only for a rule. */
function toEntries(claims: readonly Claim[]): List {
  const { inRule } = currentStrand();
  const entries = claims.map(({ site, key, passed, skipped, detail }) => {
    const entry = new Struct("Check");
    entry.set("name", site.name);
    if (inRule) entry.set("key", copy(key));
    entry.set("code", site.code);
    entry.set("passed", passed);
    entry.set("skipped", skipped);
    if (inRule) entry.set("detail", detail);
    return entry;
  });
  return new List(entries);
}
