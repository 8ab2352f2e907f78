/** Remembers what `parse` made of the last few hundred texts. */
export function cached<Parsed>(store: Map<string, Parsed>, text: string, parse: (text: string) => Parsed): Parsed {
  let parsed = store.get(text);
  if (parsed === undefined) {
    if (store.size >= 500) store.clear();
    parsed = parse(text);
    store.set(text, parsed);
  }
  return parsed;
}
