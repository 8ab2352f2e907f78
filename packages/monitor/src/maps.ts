export class Counts extends Map<string, number> {
  add(name: string): void {
    this.set(name, (this.get(name) ?? 0) + 1);
  }

  /** The commonest first. */
  toJSON(): Record<string, number> {
    return Object.fromEntries([...this].sort(([, a], [, b]) => b - a));
  }
}

export function entryOf<Key, Item>(map: Map<Key, Item>, key: Key, make: () => Item): Item {
  const known = map.get(key);
  if (known !== undefined) return known;
  const made = make();
  map.set(key, made);
  return made;
}

export function sortedByName<Item>(map: ReadonlyMap<string, Item>): [string, Item][] {
  return [...map].sort(([a], [b]) => Number(a > b) - Number(a < b));
}
