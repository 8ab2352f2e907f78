import type { Classified } from "@shio/policy";
import { Dict, encode, List, type Value } from "@shio/values";
import type { Strand } from "../execution/strand.ts";
import { Source } from "../reads/source.ts";
import { declarationOf, type Slot, type Type } from "../types/type.ts";

export type { Classified };

type Typed = Pick<Slot, "type" | "dataClass">;

/** The steps to a part of a value. Null within a dict, whose keys are data too, so that it is sealed whole. */
type Path = readonly (string | number)[] | null;

/**
 * Notes each classified part of a value, so that sealing finds it and its copies. `holder` is the part of the record
 * that it stands in, and `path` the way from there.
 */
export function noteClassified(
  strand: Strand,
  typed: Typed,
  value: Value,
  holder: object | null,
  path: Path = [],
): void {
  const notes = strand.run ? strand.run.log?.classified : strand.isLoading ? strand.session.classified : undefined;
  if (!notes) return;
  visit(typed, value, path, (dataClass, found, steps) => {
    const text = found instanceof Source ? found.text : found;
    notes.push({ dataClass, value: encode(text, false), place: holder && steps && { holder, path: steps } });
  });
}

/** Adds the classes that a type can hold. A reply that did not fit it may hold them all the same. */
export function noteClassesOf(type: Type, classes: Set<string>): void {
  if (type.kind === "optional") noteClassesOf(type.inner, classes);
  if (type.kind === "list" || type.kind === "dict") noteClassesOf(type.item, classes);
  if (type.kind !== "declared") return;
  for (const field of declarationOf(type).fields) {
    if (isClass(field.dataClass)) classes.add(field.dataClass);
    noteClassesOf(field.type, classes);
  }
}

function isClass(dataClass: string | null): dataClass is string {
  return dataClass !== null && dataClass.toLowerCase() !== "public";
}

function visit(
  { type, dataClass }: Typed,
  value: Value,
  path: Path,
  note: (dataClass: string, value: Value, path: Path) => void,
): void {
  if (value === null) return;
  if (isClass(dataClass)) note(dataClass, value, path);
  const inner = type.kind === "optional" ? type.inner : type;
  if (inner.kind === "declared" && value instanceof Dict) {
    for (const field of declarationOf(inner).fields)
      visit(field, value.get(field.name) ?? null, path && [...path, field.name], note);
  } else if (inner.kind === "list" || inner.kind === "dict") {
    const items =
      value instanceof List
        ? value.items
        : value instanceof Dict
          ? Array.from(value.entries(), (entry) => entry[1])
          : [];
    for (const [index, item] of items.entries())
      visit({ type: inner.item, dataClass: null }, item, path && inner.kind === "list" ? [...path, index] : null, note);
  }
}
