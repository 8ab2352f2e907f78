import { answerTypeOf, checkNamedBy, soleBinding } from "@shio/boundary";
import type { Call, Def, Expression } from "@shio/parser";
import { type Context, implementationOf, known, literal } from "./context.ts";
import { items, value } from "./expressions.ts";
import { guarded } from "./names.ts";
import { typeOf } from "./types.ts";

export function call(cx: Context, node: Call): string {
  return directCall(cx, node) ?? generalCall(cx, node);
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
  const { callee } = node;
  const waits = cx.waiting.calls(node);
  const target = callee.kind === "Attribute" ? [value(cx, callee.object), literal(callee.name)] : [value(cx, callee)];
  const helper = (callee.kind === "Attribute" ? "callMethod" : "call") + (waits ? "OrSuspend" : "");
  const code = cx.call(helper, ...target, positional(cx, node), ...keywordsOf(cx, node));
  if (!waits) return code;
  const result = cx.temporary();
  return `((${result} = ${code}) instanceof ${cx.helper("Task")} ? yield* ${result}.steps : ${result})`;
}

/** Two built-ins take something other than a value: `lookup(fn, T)` a type, and `checks.passed(n)` a check. */
function positional(cx: Context, node: Call): string {
  const answer = answerTypeOf(cx.unit, node);
  if (answer) return `[...${items(cx, node.args.slice(0, 1))}, ${cx.call("typeValue", typeOf(cx, answer))}]`;
  const named = checkNamedBy(cx.unit, node);
  if (named?.kind !== "Name" || cx.variableOf(named).role !== "check") return items(cx, node.args);
  return items(cx, [{ ...named, kind: "Constant", value: named.id }, ...node.args.slice(1)]);
}

function keywordsOf(cx: Context, { keywords }: Call): string[] {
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
