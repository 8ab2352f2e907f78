// A `when` that could not be evaluated is false, and `if bad:` would take that for a "no". So an agent that has been
// steered by such a blank must look at its failures before it acts or returns.

import { Halt } from "../execution/signals.ts";

interface Blank {
  /** Among the results of the agent's call. */
  position: number;
  /** How many failures there were by then. One of them is its cause. */
  failures: number;
  isWhen: boolean;
}

/** The blank results of one agent call, by name. */
export class Blanks {
  private readonly latest = new Map<string, Blank>();
  /** Those that have steered the agent, and have not been heeded. */
  private readonly steering = new Set<string>();
  private failuresSeen = 0;

  add(name: string, blank: Blank): void {
    this.latest.set(name, blank);
  }

  /** Its latest blank result, unless that came before `position`. */
  since(name: string, position: number): Blank | undefined {
    const blank = this.latest.get(name);
    return blank && blank.position >= position ? blank : undefined;
  }

  steerBy(name: string): void {
    if ((this.latest.get(name)?.failures ?? 0) > this.failuresSeen) this.steering.add(name);
  }

  heedAll(failures: number): void {
    this.failuresSeen = failures;
    this.steering.clear();
  }

  heed(name: string): void {
    const blank = this.latest.get(name);
    if (blank) blank.failures = 0;
    this.steering.delete(name);
  }

  /** What ends the run, should the agent act or return now. */
  refusal(agent: string): Halt | undefined {
    const [name] = this.steering;
    if (name === undefined) return undefined;
    return Halt.of("Undecided", `the agent '${agent}' went by '${name}', which could not be evaluated`);
  }
}
