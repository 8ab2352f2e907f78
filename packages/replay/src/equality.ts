import type { Json } from "@shio/ledger";

/** Whether two encoded values are equal, whatever the order of their keys. */
export function isSameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    return (
      Array.isArray(a) &&
      Array.isArray(b) &&
      a.length === b.length &&
      a.every((item, index) => isSameJson(item, b[index]))
    );
  }
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isSameJson(a[key], b[key]))
  );
}

/** Pairs the items of two runs by what they are and, where that repeats, by occurrence. Each pair is two indexes. */
export function pairUp<Item>(
  before: readonly Item[],
  after: readonly Item[],
  identify: (item: Item) => string,
): [number, number][] {
  const waiting = new Queues<number>();
  for (const [index, item] of after.entries()) waiting.add(identify(item), index);
  const pairs = before.map((item, index): [number, number] => [index, waiting.take(identify(item)) ?? -1]);
  const taken = new Set(pairs.map(([, index]) => index));
  return [
    ...pairs,
    ...[...after.keys()].filter((index) => !taken.has(index)).map((index): [number, number] => [-1, index]),
  ];
}

/** Items by name, each name's in the order that they were added. */
export class Queues<Item> {
  private readonly queues = new Map<string, { items: Item[]; next: number }>();

  add(name: string, item: Item): void {
    const queue = this.queues.get(name);
    if (queue) queue.items.push(item);
    else this.queues.set(name, { items: [item], next: 0 });
  }

  take(name: string): Item | undefined {
    const queue = this.queues.get(name);
    return queue?.items[queue.next++];
  }

  last(name: string): Item | undefined {
    return this.queues.get(name)?.items.at(-1);
  }
}
