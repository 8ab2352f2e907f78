import type { CheckItem } from "@shio/ledger";
import { type Exception, encode, type Json, str, type Value } from "@shio/values";
import { describe, Halt, NoAnswer, type Signal } from "../execution/signals.ts";
import { follow } from "../reads/reading.ts";

/** What the compiler knows of a check, a `when` or the head of a loop over a reading. */
export interface ClaimSite {
  kind: CheckItem["kind"];
  name: string;
  code: string | null;
  /** The code's text, as the customer is given it. */
  text: string | null;
  after: readonly string[];
  /** The variables and fields that the condition names. */
  paths: readonly (readonly string[])[];
  /** The agents whose outcomes the condition may rest on; `*` for all. */
  advisers?: readonly string[];
  /** The checks inside a loop, and its `when`s. */
  holds?: readonly string[];
  whens?: readonly string[];
}

/** Longer values stand elsewhere in the record, and a loop would repeat them for every item. */
const LONGEST_ARGUMENT = 200;

/** One evaluation of a site. */
export class Claim {
  key: Value = null;
  passed = false;
  detail = "";
  /** It met a null reading or a lookup that threw, or rests on an agent that did. */
  lacksAnswer = false;
  /** It consulted a result that says nothing, or was skipped for want of an answer. */
  restsOnNothing = false;
  /** It consulted a blank `when`, or was skipped because of one. */
  restsOnBlank = false;
  /** The depth of its span, in a run that is traced. */
  span = 0;
  private state: "open" | "judged" | "broken" = "open";

  constructor(
    readonly site: ClaimSite,
    readonly skipped: boolean,
    /** The floor of the code around it. */
    readonly outerFloor: number,
  ) {
    if (skipped) this.detail = `not checked: it comes after ${site.after.join(", ")}`;
  }

  /** A `when` that is merely false only steers. */
  get failed(): boolean {
    return !this.passed && !this.skipped && (this.site.kind === "check" || this.state === "broken");
  }

  get undetermined(): boolean {
    return this.failed && this.lacksAnswer;
  }

  /** Its result is neither a yes nor a no. */
  get saysNothing(): boolean {
    return this.undetermined || this.restsOnNothing;
  }

  /** It is false only because something could not be evaluated, and it may be taken for a "no". */
  get isBlank(): boolean {
    return this.restsOnBlank || (this.site.kind === "when" && (this.failed || this.restsOnNothing));
  }

  /** A check fails on a blank, and a `when` becomes one. */
  consultBlank(name: string): void {
    if (this.site.kind === "check") throw new NoAnswer(`'${name}' could not be evaluated`);
    this.restsOnBlank = true;
  }

  /**
   * Consulting a result is touching what it touched. A `when` still gets the plain result, as an `if` would:
   * `when trouble: checks.failures()` must not turn false in an outage.
   */
  consult(name: string, saysNothing: boolean): void {
    this.lacksAnswer = true;
    if (!saysNothing) return;
    this.restsOnNothing = true;
    if (this.site.kind === "check") throw new NoAnswer(`${name} is undetermined`);
  }

  judge(holds: boolean): boolean {
    this.state = "judged";
    this.passed = holds;
    return holds;
  }

  explain(detail: Value): void {
    this.detail = str(detail);
  }

  threw(thrown: Exception | Signal): void {
    if (thrown instanceof Halt) throw thrown;
    if (this.skipped) return;
    const why = thrown instanceof NoAnswer ? thrown.exception.str() : describe(thrown as Exception);
    this.detail =
      this.state === "judged" && !(thrown instanceof NoAnswer)
        ? `could not be explained: ${why}`
        : `could not be evaluated: ${why}`;
    if (this.state === "open") this.state = "broken";
  }

  toItem(agent: string, roots: readonly (Value | undefined)[]): CheckItem {
    const { kind, name, code } = this.site;
    return {
      agent,
      kind,
      name,
      key: encode(this.key, false),
      code,
      passed: this.passed,
      skipped: this.skipped,
      undetermined: this.undetermined,
      arguments: this.skipped ? null : this.argumentsOf(roots),
      detail: this.detail === "" ? null : encode(this.detail, false),
    };
  }

  private argumentsOf(roots: readonly (Value | undefined)[]): Json {
    const pairs: Json[] = [];
    this.site.paths.forEach((path, index) => {
      const value = follow(roots[index], path);
      if (value !== undefined && isSmall(value)) pairs.push([path.join("."), encode(value, false)]);
    });
    return pairs.length > 0 ? pairs : null;
  }
}

export function isSmall(value: Value): boolean {
  if (typeof value === "string") return value.length <= LONGEST_ARGUMENT;
  return typeof value !== "object" || value === null || ["float", "Decimal", "date"].includes(value.typeName);
}
