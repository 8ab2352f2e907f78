// The marks are registered symbols, so they are recognised whichever copy of Shio made them.

const LOOKUP = Symbol.for("shio.lookup");
const REPLAY = Symbol.for("shio.replay");

export interface ReplayRequest {
  name: string;
  key: unknown;
  ask: string;
  sources: { name: string; text: string }[];
  context: Record<string, unknown>;
  json_schema: object;
}

/** Marks a function that answers a question and changes nothing, so that checks may call it. */
export function lookup<Args extends unknown[], Result>(answer: (...args: Args) => Result): (...args: Args) => Result {
  function marked(this: unknown, ...args: Args): Result {
    return answer.apply(this, args);
  }
  return Object.assign(marked, { [LOOKUP]: true });
}

/** A model that answers from saved data. A returned string is the raw reply; anything else is its JSON. */
export function replay(respond: (request: ReplayRequest) => unknown): object {
  return { [REPLAY]: true, respond };
}

export function isLookup(target: object): boolean {
  return LOOKUP in target;
}

export function isReplay(target: object): target is { respond: object } {
  return REPLAY in target;
}
