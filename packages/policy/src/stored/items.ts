// What a stored record still keeps, going by the labels in its body and by its entries. No vault is opened for this.

import {
  escapeStep,
  type Handling,
  type Json,
  RECEIPTS,
  type RecordFile,
  type Scanned,
  type Sealed,
} from "@shio/ledger";

/** One commitment that something still opens, or has an HMAC of. */
export interface Item extends Sealed {
  pointer: string;
  kept: Exclude<Handling, "drop">;
}

export function itemsOf({ decision, later }: Scanned, { body, clear, hashed }: RecordFile): Item[] {
  if (decision.erased) return [];
  const gone = new Set(later.flatMap(deletedBy));
  const items: Item[] = [];
  const note = (marker: Sealed, pointer: string): void => {
    const kept = pointer in clear ? "clear" : pointer in hashed ? "hashed" : "vault";
    if (kept !== "vault" || !gone.has(pointer)) items.push({ ...marker, pointer, kept });
  };
  const classes = new Set<string>();
  forMarkers(body, "", (marker, pointer) => {
    for (const name of marker.classes) classes.add(name);
    note(marker, pointer);
  });
  // A receipt is free text that came after the body, and may repeat any of its values.
  for (const entry of later) {
    if (entry.kind === "receipt" && entry.receipt)
      note({ $sealed: entry.receipt, classes: [...classes] }, RECEIPTS + entry.claim);
  }
  return items;
}

/** The classes that an item holds, or did before it was scrubbed. */
export function labelsOf({ classes, scrubbed }: Item): string[] {
  return scrubbed ? [...classes, ...scrubbed] : classes;
}

function deletedBy(entry: Scanned["later"][number]): string[] {
  if (entry.kind === "retention") return entry.items;
  return entry.kind === "migration" ? entry.items.flatMap(({ pointer, to }) => (to === "drop" ? pointer : [])) : [];
}

function forMarkers(value: Json, pointer: string, visit: (marker: Sealed, pointer: string) => void): void {
  if (typeof value !== "object" || value === null) return;
  const members: Record<string, Json> = value as Record<string, Json>; // A list is indexed by the same strings.
  // Only sealing can write this key.
  if (typeof members.$sealed === "string") visit(value as Sealed, pointer);
  else {
    for (const key in members) {
      const member = members[key];
      if (typeof member === "object" && member !== null) forMarkers(member, `${pointer}/${escapeStep(key)}`, visit);
    }
  }
}
