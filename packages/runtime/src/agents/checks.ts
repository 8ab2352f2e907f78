import { defineMethods, fail, List, type MethodTable, repr, ShioObject, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import { Entries } from "./entries.ts";
import type { Results } from "./results.ts";

const METHODS = defineMethods<Checks>({
  "failures(key?)": ({ results }, key = null) => new Entries(results.heedFailures(key)),
  "details(key?)": ({ results }, key = null) => {
    if (!currentStrand().inRule) fail("BoundaryError", "a check's detail holds model text, which only a rule can see");
    return new List(results.failuresOf(key).map(({ site, detail }) => detail || `${site.name} failed`));
  },
  "failed(name, key?)": (checks, name, key = null) => checks.results.hasFailed(checks.known(name), key),
  "passed(name)": (checks, name) => checks.results.valueSince(checks.known(name), 0),
  "skipped(name)": (checks, name) => checks.results.consult(checks.known(name)).skipped,
  "ran(name)": (checks, name) => checks.results.consult(checks.known(name)).ran,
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
    return name === "records" ? new Entries(this.results.claims) : undefined;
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
