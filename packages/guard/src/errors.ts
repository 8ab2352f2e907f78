import type { Arguments } from "@shio/runtime";

/** A call that needs a person. */
export interface Held {
  tool: string;
  arguments: Arguments;
  why: readonly string[];
}

/** The call was not made, and no approval can allow it. */
export class GateDenied extends Error {
  override readonly name = "GateDenied";

  constructor(
    readonly tool: string,
    readonly why: readonly string[],
    options?: ErrorOptions,
  ) {
    super(`DENIED: ${why.join("; ")}`, options);
  }
}

/** The call was not made. Give this to `gate.approve`, and it can be made once. */
export class GateHeld extends Error implements Held {
  override readonly name = "GateHeld";
  readonly tool: string;
  readonly arguments: Arguments;
  readonly why: readonly string[];

  constructor(held: Held) {
    super(`HELD for a person: ${held.why.join("; ")}`);
    this.tool = held.tool;
    this.arguments = held.arguments;
    this.why = held.why;
  }
}
