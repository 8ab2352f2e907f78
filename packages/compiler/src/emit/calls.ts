import { answerTypeOf, checkNamedBy, soleBinding } from "@shio/boundary";
import type { Call, Def, Expression } from "@shio/parser";
import { comprehension } from "./comprehensions.ts";
import { type Context, implementationOf, known, literal } from "./context.ts";
import { items, value } from "./expressions.ts";
import { guarded } from "./names.ts";
import { holding, ordered, viaObject } from "./operators.ts";
import { typeOf } from "./types.ts";

const GATHERERS = new Set(["list", "tuple", "sorted", "min", "max"]);

export function call(cx: Context, node: Call): string {
  return directCall(cx, node) ?? foldedCall(cx, node) ?? quickCall(cx, node) ?? generalCall(cx, node);
}

/** The name and arguments of a call of a built-in, if all its arguments are plainly positional. */
export function builtinCall(cx: Context, node: Expression): { name: string; args: Expression[] } | undefined {
  if (node.kind !== "Call" || !isPositional(node)) return undefined;
  const name = builtinName(cx, node.callee);
  return name === undefined ? undefined : { name, args: node.args };
}

function builtinName(cx: Context, node: Expression): string | undefined {
  return node.kind === "Name" && node.id !== "argv" && cx.variableOf(node).role === "global" ? node.id : undefined;
}

function isPositional({ args, keywords }: Call): boolean {
  return keywords.length === 0 && args.every(({ kind }) => kind !== "Starred");
}

/** `sum`, `any` or `all` of a generator expression is one loop. */
function foldedCall(cx: Context, node: Call): string | undefined {
  const { name, args: [only, ...more] = [] } = builtinCall(cx, node) ?? {};
  if (only?.kind !== "Generator" || more.length > 0) return undefined;
  return name === "sum" || name === "any" || name === "all" ? comprehension(cx, only, name) : undefined;
}

/** `len`, and `min` or `max` of two values, are written out. */
function quickCall(cx: Context, node: Call): string | undefined {
  const { name, args = [] } = builtinCall(cx, node) ?? {};
  const [first, second] = args;
  if (!first || cx.waiting.calls(node)) return undefined;
  if (name === "len" && args.length === 1) return viaObject(cx, "len", "length", value(cx, first));
  if ((name !== "min" && name !== "max") || !second || args.length > 2) return undefined;
  return holding(cx, [value(cx, first), value(cx, second)], ([a, b]) => {
    return `${ordered(cx, name === "min" ? "<" : ">", b, a)} ? ${b} : ${a}`;
  });
}

/** A call by name of a `def` whose arguments visibly fit is a plain JavaScript call. */
function directCall(cx: Context, node: Call): string | undefined {
  if (node.callee.kind !== "Name") return undefined;
  const reference = known(cx.unit.names.references.get(node.callee));
  const def = soleBinding(reference.variable);
  const slots = def?.kind === "Def" ? arrange(def, node) : undefined;
  if (!def || !slots) return undefined;
  const callee = guarded(cx, reference, implementationOf(node.callee.id));
  const code = `${callee}(${slots.map((slot) => (slot ? value(cx, slot) : "undefined")).join(", ")})`;
  return cx.waiting.within(cx.scopeOf(def)) ? `(yield* ${code})` : code;
}

/** The argument for each parameter; undefined unless they fit and stand in the parameters' order. */
function arrange(def: Def, node: Call): (Expression | null)[] | undefined {
  const args = [...node.args];
  const keywords = [...node.keywords];
  const slots: (Expression | null)[] = [];
  for (const { name, mode, default: fallback } of def.parameters) {
    if (mode === "rest" || mode === "keywords") return undefined;
    const byName = mode !== "positional" && args.length === 0 && keywords[0]?.name === name.id;
    const given = byName ? keywords.shift()?.value : mode === "keyword" ? undefined : args.shift();
    if (given ? given.kind === "Starred" : !fallback) return undefined;
    slots.push(given ?? null);
  }
  return args.length + keywords.length === 0 ? slots : undefined;
}

function generalCall(cx: Context, node: Call): string {
  const waits = cx.waiting.calls(node);
  const code = isWrittenOut(node)
    ? shapedCall(cx, node, waits)
    : cx.call("callOrSuspend", value(cx, node.callee), items(cx, named(cx, node)), ...keywordsOf(cx, node));
  const result = cx.temporary();
  const finish = waits ? `yield* ${result}.steps` : cx.call("atOnce", result);
  return `((${result} = ${code})?.constructor === ${cx.helper("Task")} ? ${finish} : ${result})`;
}

/** Whether the call has no `*` or `**`. */
function isWrittenOut({ args, keywords }: Call): boolean {
  return keywords.every(({ name }) => name !== null) && args.every(({ kind }) => kind !== "Starred");
}

/** Finds the JavaScript function first, as Python finds a method before it evaluates the arguments. */
function shapedCall(cx: Context, node: Call, waits: boolean): string {
  const { callee, keywords } = node;
  const args = [...argumentsOf(cx, node), ...keywords.map((keyword) => value(cx, keyword.value))];
  const names = keywords.map(({ name }) => name);
  const shape = cx.shared("shape", literal({ count: args.length - names.length, keywords: names, waits }));
  if (callee.kind !== "Attribute" || isModule(cx, callee.object)) {
    return `${entryOf(cx, callee, shape)}(${args.join(", ")})`;
  }
  const site = cx.constant("method", `new ${cx.helper("MethodSite")}(${literal(callee.name)}, ${shape})`);
  const self = cx.temporary();
  const isKnown = `(${self} = ${value(cx, callee.object)})?.constructor === ${site}.owner`;
  return `(${isKnown} ? ${site}.entry : ${site}.find(${self}))(${[self, ...args].join(", ")})`;
}

/** A built-in's entry is found once, and so is that of a standard module's member, when it is first called. */
function entryOf(cx: Context, callee: Expression, shape: string): string {
  const entry = cx.call("entryOf", value(cx, callee), shape);
  if (builtinName(cx, callee)) return cx.shared("entry", entry);
  const root = callee.kind === "Attribute" ? callee.object : callee;
  const binding = root.kind === "Name" ? soleBinding(cx.variableOf(root)) : undefined;
  const isImport = binding?.kind === "Import" || binding?.kind === "ImportFrom";
  if (!isImport || cx.unit.imports.get(binding)?.kind !== "standard") return entry;
  if (callee.kind === "Name" && !cx.unit.names.references.get(callee)?.assigned) return entry;
  return `(${cx.constant("member", "{ entry: null }")}.entry ??= ${entry})`;
}

function isModule(cx: Context, node: Expression): boolean {
  return node.kind === "Name" && soleBinding(cx.variableOf(node))?.kind === "Import";
}

/** `lookup(fn, T)` takes a type, which is not a value. */
function argumentsOf(cx: Context, node: Call): string[] {
  const [first, ...more] = node.args;
  const answer = answerTypeOf(cx.unit, node);
  if (answer && first) return [value(cx, first), cx.call("typeValue", typeOf(cx, answer))];
  if (first?.kind === "Generator" && more.length === 0 && node.keywords.length === 0 && gathers(cx, node.callee))
    return [comprehension(cx, first, "list")];
  return named(cx, node).map((argument) => value(cx, argument));
}

/** Whether the callee takes all of its argument's items before it looks at any. */
function gathers(cx: Context, callee: Expression): boolean {
  if (callee.kind !== "Attribute") return GATHERERS.has(builtinName(cx, callee) ?? "");
  return callee.name === "join" && callee.object.kind === "Constant";
}

/** The arguments, where the check in `checks.passed(n)` stands for its name. */
function named(cx: Context, node: Call): readonly Expression[] {
  const check = checkNamedBy(cx.unit, node);
  if (check?.kind !== "Name" || cx.variableOf(check).role !== "check") return node.args;
  return [{ ...check, kind: "Constant", value: check.id }, ...node.args.slice(1)];
}

export function keywordsOf(cx: Context, { keywords }: Call): string[] {
  if (keywords.length === 0) return [];
  if (keywords.every(({ name }) => name !== null)) {
    return [
      `new Map([${keywords.map((keyword) => `[${literal(keyword.name)}, ${value(cx, keyword.value)}]`).join(", ")}])`,
    ];
  }
  const result = cx.temporary();
  const steps = keywords.map((keyword) => {
    const given = value(cx, keyword.value);
    return cx.call(
      "mergeKeywords",
      result,
      keyword.name === null ? given : cx.call("dictOf", `[${literal(keyword.name)}, ${given}]`),
    );
  });
  return [`(${result} = new Map(), ${steps.join(", ")}, ${result})`];
}
