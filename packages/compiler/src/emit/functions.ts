import type { Scope } from "@shio/boundary";
import type { Def, Lambda, Parameter } from "@shio/parser";
import { type Context, identifier, implementationOf, lines, literal } from "./context.ts";
import { value } from "./expressions.ts";
import { store } from "./names.ts";
import { block } from "./statements.ts";

export function def(cx: Context, node: Def): string {
  const scope = cx.scopeOf(node);
  const code = closure(cx, node, () => tracked(cx, lines(block(cx, node.body), "return null;")));
  const isOwn = cx.variableOf(node.name).scope === scope.parent;
  return `${store(cx, node.name, wrap(cx, node, isOwn ? `(${implementationOf(node.name.id)} = ${code})` : code))};`;
}

export function lambda(cx: Context, node: Lambda): string {
  return wrap(
    cx,
    node,
    closure(cx, node, () => `return ${value(cx, node.body)};`),
  );
}

/** Statements keep `$line` up to date, and an error that passes through is given its place from it. */
export function tracked(cx: Context, body: string): string {
  return lines("let $line = 0;", "try {", body, "} catch ($thrown) {", `throw ${placed(cx, "$thrown")};`, "}");
}

export function placed(cx: Context, thrown: string): string {
  return cx.call("placed", thrown, "$file", "$line");
}

/** As `Fn` takes it: `"a, /, b?, *rest, c, **more"`. */
export function signatureOf(parameters: readonly Parameter[]): string {
  const words = parameters.flatMap(({ name, mode, default: fallback }, index) => {
    const before = parameters[index - 1]?.mode;
    const word =
      { rest: "*", keywords: "**", positional: "", either: "", keyword: "" }[mode] + name.id + (fallback ? "?" : "");
    const opensKeywords = mode === "keyword" && before !== "keyword" && before !== "rest";
    const endsPositional = mode === "positional" && parameters[index + 1]?.mode !== "positional";
    return [...(opensKeywords ? ["*"] : []), word, ...(endsPositional ? ["/"] : [])];
  });
  return literal(words.join(", "));
}

function wrap(cx: Context, node: Def | Lambda, code: string): string {
  const scope = cx.scopeOf(node);
  const args = [literal(qualifiedName(scope)), signatureOf(node.parameters), code];
  return cx.waiting.within(scope) ? cx.call("suspending", ...args) : `new ${cx.helper("Fn")}(${args.join(", ")})`;
}

/** Defaults are evaluated once, here, and become JavaScript's own defaults. */
function closure(cx: Context, node: Def | Lambda, write: () => string): string {
  const scope = cx.scopeOf(node);
  const names = node.parameters.map(({ name }) => identifier(name.id));
  const defaults = node.parameters.flatMap((parameter, index) =>
    parameter.default ? [{ name: `$default${index}`, code: value(cx, parameter.default) }] : [],
  );
  const head = node.parameters.map(
    (parameter, index) => names[index] + (parameter.default ? ` = $default${index}` : ""),
  );
  const body = cx.declaring(scope, names, () =>
    lines(...node.parameters.map((parameter) => collect(cx, parameter)), write()),
  );
  const code = `function${cx.waiting.within(scope) ? "*" : ""} (${head.join(", ")}) {\n${body}\n}`;
  if (defaults.length === 0) return code;
  return `((${defaults.map(({ name }) => name).join(", ")}) => ${code})(${defaults.map((entry) => entry.code).join(", ")})`;
}

function collect(cx: Context, { name, mode }: Parameter): string | false {
  const id = identifier(name.id);
  if (mode === "rest") return `${id} = new ${cx.helper("Tuple")}(${id});`;
  return mode === "keywords" && `${id} = ${cx.helper("Dict")}.from(${id});`;
}

/** As Python's error messages name a function. */
function qualifiedName({ node, parent }: Scope): string {
  const own = node?.kind === "Def" || node?.kind === "Agent" ? node.name.id : "<lambda>";
  const outer = parent?.nearest("function", "agent");
  return outer ? `${qualifiedName(outer)}.<locals>.${own}` : own;
}
