import { setImmediate as nextTurn } from "node:timers/promises";

/** Makes one look-up of all that is asked for in one turn of the event loop, so that many callers share a round trip. */
export function gathering<Found>(
  lookUp: (keys: string[]) => Promise<Map<string, Found>>,
): (keys: string[]) => Promise<Map<string, Found>> {
  let open: { keys: Set<string>; found: Promise<Map<string, Found>> } | undefined;
  return async (wanted) => {
    if (wanted.length === 0) return new Map();
    if (!open) {
      const keys = new Set<string>();
      const found = nextTurn().then(() => {
        open = undefined;
        return lookUp([...keys]);
      });
      open = { keys, found };
    }
    for (const key of wanted) open.keys.add(key);
    return open.found;
  };
}
