import { citationOf } from "../versions/version.ts";
import { byClass, describeExpiry } from "./findings.ts";
import { expiriesOf } from "./plans.ts";
import { remove, type SweepOptions, type Swept, sweep } from "./sweep.ts";

/** Deletes each item whose retention period is over, and leaves the others of its record. */
export function expireLedger(options: SweepOptions): AsyncIterable<Swept> {
  return sweep(options, ({ body }, items, rules) => {
    const expiries = expiriesOf(items, rules, Date.parse(body.time), options.now);
    if (expiries.length === 0) return undefined;
    return {
      changes: byClass(expiries).map(([, expiry]) => describeExpiry(expiry)),
      apply(kept, staff) {
        const pointers = expiries.map(({ item }) => item.pointer);
        for (const pointer of pointers) remove(kept, pointer);
        const policies = [...new Set(expiries.map(({ by }) => citationOf(by)))];
        return { kind: "retention", ...staff, items: pointers, policies };
      },
    };
  });
}
