// What the rules of some date ask to be done to a record's items. Audit reports it; migration and retention do it.

import type { Handling, VersionStamp } from "@shio/ledger";
import { isStricter } from "../resolution/handling.ts";
import type { InForce } from "../resolution/in-force.ts";
import { addPeriod, dateIn, mayHavePassed, type Period } from "../versions/dates.ts";
import type { Item } from "./items.ts";

export interface Tightening {
  item: Item;
  to: Handling;
  /** The class whose rule asks for it. */
  dataClass: string;
}

export interface Expiry {
  item: Item;
  dataClass: string;
  period: Period;
  by: VersionStamp;
  /** The last day on which it was to be kept. */
  until: string;
  isOver: boolean;
}

/** It never loosens. Text cannot be scrubbed once it is committed to, so where it may hold a hashed class, it goes. */
export function tighteningsOf(items: readonly Item[], rules: InForce): Tightening[] {
  const tightenings: Tightening[] = [];
  for (const item of items) {
    let to: Handling = item.kept;
    let dataClass = "";
    for (const name of item.labels) {
      const handling = rules.handlingOf(name);
      if (handling === to || (handling === "hashed" && !item.classes.includes(name))) continue;
      const wanted: Handling = handling === "hashed" && !item.whole ? "drop" : handling;
      if (isStricter(wanted, to)) [to, dataClass] = [wanted, name];
    }
    if (to !== item.kept) tightenings.push({ item, to, dataClass });
  }
  return tightenings;
}

/**
 * The items whose period is over. Periods run from the day of the decision. Text expires with its earliest class, and a
 * value with its last, since one class's period must not cut another's short.
 */
export function expiriesOf(items: readonly Item[], rules: InForce, decided: number, now: number): Expiry[] {
  if (!rules.shortestPeriod || !mayHavePassed(rules.shortestPeriod, now - decided)) return [];
  const terms = new Map<string, Omit<Expiry, "item">>();
  for (const dataClass of new Set(items.flatMap(({ labels }) => labels))) {
    const { retain } = rules.rulingOn(dataClass);
    if (!retain) continue;
    const until = addPeriod(dateIn(decided, retain.by.timezone), retain.period);
    terms.set(dataClass, { dataClass, ...retain, until, isOver: until < dateIn(now, retain.by.timezone) });
  }
  if (![...terms.values()].some(({ isOver }) => isOver)) return [];
  return items.flatMap((item) => {
    const own = item.labels.flatMap((name) => terms.get(name) ?? []);
    const term = own.sort((a, b) => Date.parse(a.until) - Date.parse(b.until)).at(item.whole ? -1 : 0);
    return term?.isOver ? { ...term, item } : [];
  });
}
