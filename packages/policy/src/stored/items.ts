// What a stored record still keeps, going by the labels in its body and by its entries. No vault is opened for this.

import {
  deletedBy,
  escapeStep,
  type Handling,
  type Json,
  type JsonObject,
  RECEIPTS,
  type RecordFile,
  type Scanned,
  type Sealed,
} from "@shio/ledger";

/** One commitment that something still opens, or has an HMAC of. */
export interface Item {
  pointer: string;
  kept: Exclude<Handling, "drop">;
  whole: boolean;
  /** The classes that it may hold. */
  classes: string[];
  /** Those, and the classes that were scrubbed from it. */
  labels: string[];
}

export function itemsOf({ decision, later }: Scanned, { body, clear, hashed }: RecordFile): Item[] {
  if (decision.erased) return [];
  const elsewhere = new Map<string, Item["kept"]>();
  for (const pointer in clear) elsewhere.set(pointer, "clear");
  for (const pointer in hashed) elsewhere.set(pointer, "hashed");
  const items: Item[] = [];
  forMarkers(body, "", ({ classes, scrubbed, whole = false }, pointer) => {
    const labels = scrubbed ? classes.concat(scrubbed) : classes;
    items.push({ pointer, kept: elsewhere.get(pointer) ?? "vault", whole, classes, labels });
  });
  if (later.length === 0) return items;
  const gone = new Set(later.flatMap(deletedBy));
  return [...items, ...receiptsOf(later, items)].filter(({ pointer }) => !gone.has(pointer));
}

/** A receipt is free text that came after the body, and may repeat any of its values. */
function receiptsOf(later: Scanned["later"], items: readonly Item[]): Item[] {
  const classes = [...new Set(items.flatMap((item) => item.classes))];
  const receipt = { kept: "vault", whole: false, classes, labels: classes } as const;
  return later.flatMap((entry) =>
    entry.kind === "receipt" && entry.receipt ? { ...receipt, pointer: RECEIPTS + entry.claim } : [],
  );
}

function forMarkers(
  value: Json[] | JsonObject,
  pointer: string,
  visit: (marker: Sealed, pointer: string) => void,
): void {
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item = value[index];
      if (typeof item === "object" && item !== null) forMarkers(item, `${pointer}/${index}`, visit);
    }
  } else if (typeof value.$sealed === "string") {
    // Only sealing can write this key.
    visit(value as Sealed, pointer);
  } else {
    for (const key in value) {
      const member = value[key];
      if (typeof member === "object" && member !== null) forMarkers(member, `${pointer}/${escapeStep(key)}`, visit);
    }
  }
}
