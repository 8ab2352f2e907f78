import type { Span } from "../diagnostics/source.ts";
import type { Attribute, Call, Clause, Expression, Parameter, Subscript } from "../syntax/expressions.ts";
import type { Progress } from "./progress.ts";

/** `name` is absent from a positional argument, and null for `**value`. */
interface Argument extends Span {
  name?: string | null;
  value: Expression;
  /** A generator with no parentheses of its own. */
  bare?: boolean;
}

type WrittenParameter = (Span & { marker: "/" | "*" }) | (Omit<Parameter, "mode"> & { stars: "" | "*" | "**" });

/** Trailers are built before what they apply to is known. */
type Trailer<Node, Key extends keyof Node> = Omit<Node, Key> & Record<Key, null>;

/** `a.b(c)[d]`: each trailer applies to all that is on its left. */
export function toChain(atom: Expression, trailers: (Attribute | Subscript | Call)[], start: number): Expression {
  let chain = atom;
  for (const trailer of trailers) {
    if (trailer.kind === "Call") trailer.callee = chain;
    else trailer.object = chain;
    trailer.start = start;
    chain = trailer;
  }
  return chain;
}

/** `tail` is the value after a `=`, or the clauses of a generator. */
export function toArgument(p: Progress, value: Expression, tail: Expression | Clause[] | null, span: Span): Argument {
  const { start, end } = span;
  if (tail === null) return { value, start, end };
  if (Array.isArray(tail)) {
    return { value: { kind: "Generator", item: value, clauses: tail, start, end }, bare: true, start, end };
  }
  if (value.kind !== "Name" || value.start !== start) p.fail("bad-target", value, "this", "the name of an argument");
  return { name: value.id, value: tail, start, end };
}

export function toCall(p: Progress, list: Argument[], comma: boolean, { start, end }: Span): Trailer<Call, "callee"> {
  const args: Expression[] = [];
  const keywords: Call["keywords"] = [];
  let names: Set<string | null> | undefined;
  for (const argument of list) {
    const { name, value } = argument;
    if (argument.bare && (comma || list.length > 1)) p.fail("bare-generator", argument);
    if (name === undefined) {
      if (names && (value.kind !== "Starred" || names.has(null))) p.fail("argument-order", argument);
      args.push(value);
    } else {
      if (name !== null && names?.has(name)) p.fail("repeated-keyword", argument, name);
      names = (names ?? new Set()).add(name);
      keywords.push({ name, value });
    }
  }
  return { kind: "Call", callee: null, args, keywords, start, end };
}

export function toSubscript(
  p: Progress,
  items: [Expression, ...Expression[]],
  comma: boolean,
  { start, end }: Span,
): Trailer<Subscript, "object"> {
  let index = items[0];
  if (comma || items.length > 1 || index.kind === "Starred") {
    const span = { start: start + 1, end: end - 1 };
    const hasSlice = items.some((item) => item.kind === "Slice");
    if (hasSlice) p.refuse("slice-tuple", span);
    index = hasSlice ? { kind: "InvalidExpression", ...span } : { kind: "Tuple", items, ...span };
  }
  return { kind: "Subscript", object: null, index, start, end };
}

export function toParameters(p: Progress, written: WrittenParameter[]): Parameter[] {
  checkMarkers(p, written);
  const parameters: Parameter[] = [];
  const slash = written.findIndex((item) => markOf(item) === "/");
  const star = written.findIndex((item) => markOf(item) === "*");
  for (const [index, item] of written.entries()) {
    if ("marker" in item) continue;
    const { stars, ...parameter } = item;
    if (stars !== "" && item.default) p.fail("parameter-order", item, `${stars}${item.name.id} cannot have a default`);
    const plain = index < slash ? "positional" : star >= 0 && index > star ? "keyword" : "either";
    parameters.push({ ...parameter, mode: stars === "*" ? "rest" : stars === "**" ? "keywords" : plain });
  }
  checkNamesAndDefaults(p, parameters);
  return parameters;
}

function markOf(item: WrittenParameter): string {
  return "marker" in item ? item.marker : item.stars;
}

/** `/`, `*` and `**` each come at most once, in that order. */
function checkMarkers(p: Progress, written: WrittenParameter[]): void {
  let reached = 0;
  for (const [index, item] of written.entries()) {
    const mark = markOf(item);
    const rank = ["", "/", "*", "**"].indexOf(mark);
    if (reached === 3) p.fail("parameter-order", item, "no parameter can follow the one with '**'");
    if (rank === 0) continue;
    if (rank <= reached || (mark === "/" && index === 0)) p.fail("parameter-order", item, `'${mark}' cannot be here`);
    const next = written[index + 1];
    if ("marker" in item && mark === "*" && (!next || markOf(next) !== "")) {
      p.fail("parameter-order", item, "a bare '*' needs a named parameter after it");
    }
    reached = rank;
  }
}

function checkNamesAndDefaults(p: Progress, parameters: Parameter[]): void {
  const names = new Set<string>();
  let defaults = false;
  for (const { name, mode, default: value } of parameters) {
    if (names.has(name.id)) p.fail("repeated-parameter", name, name.id);
    names.add(name.id);
    if (mode !== "positional" && mode !== "either") continue;
    if (defaults && !value) p.fail("default-order", name, name.id);
    defaults = value !== null;
  }
}
