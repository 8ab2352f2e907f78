import {
  hashedValue,
  type Json,
  type Kept,
  type Ledger,
  type RecordFile,
  type Resealing,
  type Staff,
} from "@shio/ledger";
import type { InForce } from "../resolution/in-force.ts";
import { citationOf } from "../versions/version.ts";
import { classesIn, copiesOf, exposedIn } from "./exposure.ts";
import { byClass } from "./findings.ts";
import type { Item } from "./items.ts";
import { type Tightening, tighteningsOf } from "./plans.ts";
import { type Plan, remove, type SweepOptions, type Swept, sweep } from "./sweep.ts";

/** Re-seals each record under the rules now in force, where they are stricter. Hashing needs the ledger's hash key. */
export function migrateLedger(options: SweepOptions): AsyncIterable<Swept> {
  return sweep(options, (record, items, rules) => {
    const tightenings = tighteningsOf(items, rules);
    return tightenings.length > 0 ? new Migration(record, items, rules, tightenings) : undefined;
  });
}

/** A replay needs the values themselves, and an HMAC cannot give one back. */
function losesValue({ item, to }: Tightening): boolean {
  return item.kept !== "hashed" && to !== "vault";
}

class Migration implements Plan {
  readonly changes: string[];
  inBody: string[] = [];
  private hmac: ((dataClass: string, value: Json) => string) | undefined;

  constructor(
    private readonly record: RecordFile,
    private readonly items: readonly Item[],
    private readonly rules: InForce,
    private readonly tightenings: readonly Tightening[],
  ) {
    const texts = tightenings.filter(({ item, to }) => !item.whole && to === "drop");
    const values = tightenings.filter((tightening) => !texts.includes(tightening));
    this.changes = [
      ...byClass(values).map(([name, { item, to }]) => `${name}: ${item.kept} -> ${to}`),
      ...byClass(texts).map(([name]) => `text that may hold ${name} is deleted`),
      ...(tightenings.some(losesValue) ? ["exact replay of this decision is lost"] : []),
    ];
  }

  async prepare(ledger: Ledger): Promise<void> {
    if (!this.tightenings.some(({ to }) => to === "hashed")) return;
    const key = await ledger.hashKey();
    this.hmac = (dataClass, value) => hashedValue(ledger.crypto, key, dataClass, value);
  }

  apply(kept: Kept, staff: Staff): Resealing {
    const openings = { ...kept.clear, ...kept.vault };
    const copies = copiesOf(this.items, openings, this.rules);
    this.inBody = exposedIn(this.record.body, copies);
    const all = new Map(this.tightenings.map((tightening) => [tightening.item, tightening]));
    // A value too short to have been labelled in other items is still not to be kept once its class is dropped.
    for (const item of this.items) {
      const found = classesIn(openings[item.pointer]?.value ?? null, copies);
      const dataClass = found.find((name) => this.rules.handlingOf(name) === "drop");
      if (dataClass) all.set(item, { item, to: "drop", dataClass });
    }
    for (const tightening of all.values()) this.tighten(kept, tightening);
    const stamps = [...all.values()].flatMap(({ dataClass }) => this.rules.rulingOn(dataClass).by ?? []);
    const items = Array.from(all.values(), ({ item, to }) => ({ pointer: item.pointer, from: item.kept, to }));
    return { kind: "migration", ...staff, items, policies: [...new Set(stamps.map(citationOf))] };
  }

  private tighten(kept: Kept, { item: { pointer, classes }, to, dataClass }: Tightening): void {
    const opening = kept.clear[pointer] ?? kept.vault[pointer];
    remove(kept, pointer);
    if (opening && to === "vault") kept.vault[pointer] = { ...opening, classes };
    if (opening && to === "hashed" && this.hmac) kept.hashed[pointer] = this.hmac(dataClass, opening.value);
  }
}
