import type { Cause } from "@shio/models";
import { type Json, ShioObject, Struct, truthy, type Value } from "@shio/values";
import { Halt, NoAnswer } from "../execution/signals.ts";
import { currentStrand } from "../execution/strand.ts";

/** What a model proposed, sealed. Only `open`, which compiled checks and rules call, gets at the value. */
export class Reading extends ShioObject {
  value: Value = null;
  /** Why there is no value. A reading has none until its reply has been accepted. */
  cause: Cause | null = "transport";

  constructor(
    readonly name: string,
    /** Whether its type is a declared one, whose values are never false. */
    readonly isRecord: boolean,
  ) {
    super();
  }

  get typeName(): string {
    return "reading";
  }

  override repr(): string {
    return refuse(this);
  }

  override truthy(): boolean {
    return refuse(this);
  }

  override equals(): boolean {
    return refuse(this);
  }

  override attribute(): Value {
    return refuse(this);
  }

  override toHost(): unknown {
    return refuse(this);
  }

  override encode(): Json {
    return refuse(this);
  }
}

/** An item of a loop over a reading. */
export function sealed(name: string, value: Value): Reading {
  const reading = new Reading(name, value instanceof Struct);
  reading.value = value;
  reading.cause = null;
  return reading;
}

/** The value, for a check or a rule. No answer is never a yes: a null reading fails the one and ends the other. */
export function open(reading: Reading): Value {
  const value = peek(reading);
  if (reading.cause === null) return value;
  const strand = currentStrand();
  const signal = new NoAnswer(`the model gave no usable answer for '${reading.name}' (${reading.cause})`);
  if (!strand.claim) return strand.halt(new Halt(signal.exception));
  throw signal;
}

/** For `is None`: the value, or None for a null reading. */
export function peek(reading: Reading): Value {
  const { claim, inRule } = currentStrand();
  if (!claim && !inRule) refuse(reading);
  if (claim && reading.cause !== null) claim.lacksAnswer = true;
  return reading.value;
}

/** In a rule, `if invoice:` asks only whether there is one. For a bool or a list it would take no answer for a "no". */
export function isTrue(reading: Reading): boolean {
  return truthy(reading.isRecord && !currentStrand().claim ? peek(reading) : open(reading));
}

/** A path of fields, followed as far as plain structs lead. */
export function follow(root: Value | undefined, path: readonly string[]): Value | undefined {
  let value = root instanceof Reading ? root.value : root;
  for (const field of path.slice(1)) value = value instanceof Struct ? value.get(field) : undefined;
  return value;
}

function refuse({ name }: Reading): never {
  return currentStrand().halt(
    Halt.of("BoundaryError", `'${name}' is a model reading and cannot be used in plain code`),
  );
}
