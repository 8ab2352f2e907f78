import { withoutRoles } from "@shio/ledger";
import { Dict, List, ShioObject, Struct, type Value } from "@shio/values";

/** No program can declare a type of this name. */
const PENDING = "pending outcome";

/** Why an outcome must wait for people. */
export class Request {
  readonly roles: string[] = [];
  readonly because = new Set<string>();
  readonly makers = new Set<string>();

  /** Two reasons that ask for one role need one person; one reason that names a role twice needs two. */
  add(roles: readonly string[], because: Iterable<string>, makers: Iterable<string>): void {
    this.roles.push(...withoutRoles(roles, this.roles));
    for (const reason of because) this.because.add(reason);
    for (const maker of makers) this.makers.add(maker);
  }

  /** What the agent returns in place of its outcome. */
  toPending(decided: Value): Value {
    const pending = new Struct(PENDING);
    pending.set("status", "PENDING");
    pending.set(
      "signoff",
      Dict.from([
        ["roles", new List([...this.roles])],
        ["because", new List([...this.because])],
      ]),
    );
    pending.set("decided", decided);
    return pending;
  }
}

/** An outcome with what nested agents decided in place of their PENDING answers. */
export function asDecided(value: Value): Value {
  if (value instanceof Struct && value.declaredTypeName === PENDING) return asDecided(value.get("decided") ?? null);
  return value instanceof ShioObject && value.copyWith ? value.copyWith(asDecided) : value;
}
