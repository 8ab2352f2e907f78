import type { Body, Json, Openings } from "@shio/ledger";
import type { InForce } from "../resolution/in-force.ts";
import { Copies } from "../sealing/copies.ts";
import { scalarText } from "../sealing/spelling.ts";
import type { Item } from "./items.ts";

/** Looks out for the classified values that these rules keep out of clear, as sealing under them would have. */
export function copiesOf(items: readonly Item[], openings: Openings, rules: InForce): Copies {
  const copies = new Copies();
  for (const { pointer, classes, whole } of items) {
    const opening = whole && openings[pointer];
    for (const name of opening ? classes : []) {
      const handling = rules.handlingOf(name);
      if (opening && handling !== "clear") copies.add(opening.value, name, handling === "drop" ? 1 : undefined);
    }
  }
  return copies;
}

/** The classes of the values that stand unsealed in a body, where nothing can take them out. */
export function exposedIn({ reads, checks, rules, outcome }: Body, copies: Copies): string[] {
  if (copies.isEmpty) return [];
  const data = [reads.map(({ value }) => value), [...reads, ...checks, ...rules].map(({ key }) => key)];
  return classesIn([data, rules.map((rule) => rule.outcome), outcome], copies);
}

export function classesIn(value: Json, copies: Copies): string[] {
  const found = new Set<string>();
  const visit = (part: Json): void => {
    const text = scalarText(part);
    if (text !== undefined) for (const name of copies.find(text)?.classes ?? []) found.add(name);
    else if (typeof part === "object" && part && !("$sealed" in part || "$dropped" in part)) {
      Object.values(part).forEach(visit);
    }
  };
  visit(value);
  return [...found].sort();
}
