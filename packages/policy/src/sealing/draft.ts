import type { Body, Json } from "@shio/ledger";

/** A run's record as it happened, with all its values in place. */
export interface Draft {
  body: Body;
  classified: readonly Classified[];
  /** Classes that its free text may hold, besides those of the values that are known. */
  classes: ReadonlySet<string>;
  /** Without this, a record with nothing classified stays a plain trace. */
  wantsVault: boolean;
}

export interface Classified {
  dataClass: string;
  value: Json;
  /** Where it stands: in a read's value, in a journal item's result, or in the body's inputs. */
  place: { holder: object; path: readonly (string | number)[] } | null;
}

/** The classified places in one value, by the steps that lead to them. */
export interface Places {
  classes: string[];
  below: Map<string, Places>;
}

export function placesByHolder(classified: readonly Classified[]): Map<object, Places> {
  const byHolder = new Map<object, Places>();
  for (const { dataClass, place } of classified) {
    if (!place) continue;
    const top = placesAt(byHolder, place.holder);
    place.path.reduce((places: Places, step) => placesAt(places.below, String(step)), top).classes.push(dataClass);
  }
  return byHolder;
}

export function classesIn({ classes, below }: Places): string[] {
  return below.size === 0 ? classes : union(classes, [...below.values()].flatMap(classesIn));
}

export function union(a: readonly string[], b: readonly string[]): string[] {
  return [...new Set([...a, ...b])].sort();
}

function placesAt<Key>(map: Map<Key, Places>, key: Key): Places {
  const places = map.get(key) ?? { classes: [], below: new Map() };
  map.set(key, places);
  return places;
}
