import { ExceptionType, exceptions } from "../../errors/exception.ts";

export const regexFlags = { IGNORECASE: 2, MULTILINE: 8, DOTALL: 16, UNICODE: 32, VERBOSE: 64, ASCII: 256 } as const;

export const patternError = new ExceptionType("re.error", [exceptions.Exception]);

/** A range of code points, or the letter of a class such as `\d`. */
export type SetItem = readonly [first: number, last: number] | string;

/** A parsed pattern. Each leaf carries the flags that were in force where it stands. */
export type Term =
  | { kind: "set"; items: SetItem[]; negated: boolean; flags: number }
  | { kind: "anchor"; symbol: string; flags: number }
  | { kind: "reference"; group: number; flags: number }
  | { kind: "sequence" | "choice"; parts: Term[] }
  | { kind: "capture"; group: number; body: Term }
  | { kind: "atomic"; body: Term }
  | { kind: "look"; opener: string; body: Term }
  | { kind: "repeat"; least: number; most: number; lazy: boolean; body: Term };

export interface Syntax {
  readonly root: Term;
  readonly flags: number;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  /** Each group's body, in the order in which the groups close. */
  readonly groupBodies: ReadonlyMap<number, Term>;
}

export function refusePattern(message: string, position?: number): never {
  const error = patternError.create(position === undefined ? message : `${message} at position ${position}`);
  error.fields = new Map(Object.entries({ msg: message, pos: position ?? null }));
  throw error;
}

export function childrenOf(term: Term): Term[] {
  return "parts" in term ? term.parts : "body" in term ? [term.body] : [];
}

export function anyTerm(term: Term, test: (term: Term) => boolean): boolean {
  return test(term) || childrenOf(term).some((child) => anyTerm(child, test));
}

/** The fewest and the most characters that a term can match. */
export function widthOf(term: Term, bodies: Syntax["groupBodies"]): [least: number, most: number] {
  if (term.kind === "set") return [1, 1];
  if (term.kind === "anchor" || term.kind === "look") return [0, 0];
  if (term.kind === "reference") return widthOf(bodies.get(term.group) as Term, bodies);
  const widths = childrenOf(term).map((child) => widthOf(child, bodies));
  if (term.kind === "choice") return widths.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
  const [least, most] = widths.reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);
  return term.kind === "repeat" ? [least * term.least, most * term.most || 0] : [least, most];
}
