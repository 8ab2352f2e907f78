import type { Assign, Handler, If, Import, ImportFrom, Raise, Read, Statement, Try } from "@shio/parser";
import { mark } from "../output/layout.ts";
import { agent, check, readingLoop, reads, rule } from "./agents.ts";
import { type Context, known, lines, literal } from "./context.ts";
import { optional, test, value } from "./expressions.ts";
import { def, placed, tracked } from "./functions.ts";
import { forLoop, whileLoop } from "./loops.ts";
import { store } from "./names.ts";
import { settle } from "./oversight.ts";
import { assign, assignEach, augment, fixedItems, remove } from "./targets.ts";
import { guard, tool, toolCall } from "./tools.ts";
import { declaration } from "./types.ts";

export function block(cx: Context, body: readonly Statement[]): string {
  const parts: string[] = [];
  for (let index = 0; index < body.length; index++) {
    const adjacent: Read[] = [];
    for (let next = body[index]; next?.kind === "Read"; next = body[++index]) adjacent.push(next);
    const node = body[index];
    const code = node ? cx.withTemporaries(() => statement(cx, node)) : "";
    if (adjacent.length > 0) parts.push(reads(cx, adjacent));
    if (node && code) parts.push(at(cx, node, code));
  }
  return parts.join("\n");
}

/** Notes a statement's line, for errors and for the source map. */
export function at(cx: Context, node: Statement, code: string): string {
  return `${mark(node.start)}$line = ${cx.line(node)}; ${code}`;
}

function statement(cx: Context, node: Statement): string {
  switch (node.kind) {
    case "Expression":
      return node.value.kind === "Constant" ? "" : `${value(cx, node.value)};`;
    case "Assign":
      return assignment(cx, node);
    case "AugmentedAssign":
      return augment(cx, node);
    case "Delete":
      return lines(...node.targets.map((target) => remove(cx, target)));
    case "Break":
      return `break ${known(cx.loops.at(-1)).label};`;
    case "Continue":
      return "continue;";
    case "Return":
      return `return ${optional(cx, node.value)};`;
    case "Raise":
      return `throw ${raised(cx, node)};`;
    case "Assert":
      return `if (!${test(cx, node.test)}) throw ${cx.call("assertion", node.message ? value(cx, node.message) : "")};`;
    case "Import":
    case "ImportFrom":
      return importing(cx, node);
    case "If":
      return branches(cx, node);
    case "While":
      return whileLoop(cx, node);
    case "For":
      return cx.unit.names.heads.has(node) ? readingLoop(cx, node) : forLoop(cx, node);
    case "Try":
      return withFinalizer(cx, node, () => (node.handlers.length > 0 ? withHandlers(cx, node) : block(cx, node.body)));
    case "Def":
      return def(cx, node);
    case "Type":
      return assign(cx, node.name, declaration(cx, node));
    case "Model":
      return assign(cx, node.name, cx.call("toModel", value(cx, node.value)));
    case "Agent":
      return assign(cx, node.name, agent(cx, node));
    case "Check":
    case "When":
      return check(cx, node);
    case "Rule":
      return rule(cx, node);
    case "Settle":
      return settle(cx, node);
    case "Tool":
      return tool(cx, node);
    case "Guard":
      return guard(cx, node);
    case "ToolCall":
      return toolCall(cx, node);
    case "Main": {
      const body = cx.declaring(cx.scopeOf(node), [], () => tracked(cx, lines(block(cx, node.body), "return null;")));
      return `$main = function* () {\n${body}\n};`;
    }
    default:
      return "";
  }
}

function assignment(cx: Context, node: Assign): string {
  const [only, ...more] = node.targets;
  const values = more.length === 0 ? fixedItems(node.value) : undefined;
  const targets = only && values && fixedItems(only, values.length);
  if (targets)
    return assignEach(
      cx,
      targets,
      values.map((item) => value(cx, item)),
    );
  if (only && more.length === 0) return assign(cx, only, value(cx, node.value));
  const shared = cx.temporary();
  return lines(`${shared} = ${value(cx, node.value)};`, ...node.targets.map((target) => assign(cx, target, shared)));
}

function raised(cx: Context, { exception, cause }: Raise): string {
  if (!exception) return cx.call("reraised");
  return cause
    ? cx.call("raisedFrom", value(cx, exception), value(cx, cause))
    : cx.call("toRaised", value(cx, exception));
}

function importing(cx: Context, node: Import | ImportFrom): string {
  const target = known(cx.unit.imports.get(node));
  const name = target.kind === "shio" ? target.unit.file.path : target.kind === "host" ? target.specifier : target.name;
  const module = `$link.module(${literal(target.kind)}, ${literal(name)})`;
  if (node.kind === "Import") return assign(cx, node.name, module);
  return lines(
    ...node.names.map((entry) => assign(cx, entry.name, cx.call("imported", module, literal(entry.imported)))),
  );
}

/** A chain of `elif`s stays flat, however long it is. */
function branches(cx: Context, node: If): string {
  const parts: string[] = [];
  let rest: readonly Statement[] = [node];
  for (let next = rest[0]; next?.kind === "If" && rest.length === 1; next = rest[0]) {
    const condition = next === node ? test(cx, next.test) : `$line = ${cx.line(next)}, ${test(cx, next.test)}`;
    parts.push(`if (${condition}) {\n${block(cx, next.body)}\n}`);
    rest = next.otherwise;
  }
  return [...parts, ...(rest.length > 0 ? [`{\n${block(cx, rest)}\n}`] : [])].join(" else ");
}

function withHandlers(cx: Context, node: Try): string {
  const [label, exception] = [cx.fresh("try"), cx.fresh("error")];
  return lines(
    `${label}: {`,
    "try {",
    block(cx, node.body),
    "} catch ($thrown) {",
    `const ${exception} = ${cx.call("caught", placed(cx, "$thrown"))};`,
    `${node.handlers.map((entry) => handler(cx, entry, exception)).join(" else ")} else throw ${exception};`,
    `break ${label};`,
    "}",
    block(cx, node.otherwise),
    "}",
  );
}

function handler(cx: Context, { type, name, body }: Handler, exception: string): string {
  const code = name ? lines(assign(cx, name, exception), block(cx, body)) : block(cx, body);
  const handled = handling(cx, exception, code, name !== null && `${store(cx, name, "undefined")};`);
  return `if (${type ? cx.call("matches", exception, value(cx, type)) : "true"}) {\n${handled}\n}`;
}

/** Runs `code` with `exception` as what a bare `raise` raises, here or in any function that it calls. */
function handling(cx: Context, exception: string, code: string, cleanUp: string | false = false): string {
  if (!cx.reraises) return cleanUp ? lines("try {", code, "} finally {", cleanUp, "}") : code;
  const outer = cx.fresh("outer");
  const begin = `const ${outer} = ${cx.call("beginHandling", exception)};`;
  return lines(begin, "try {", code, "} finally {", `${cx.call("endHandling", outer)};`, cleanUp, "}");
}

/** Once a run has been ended, nothing more is done: not even a `finally`. */
function withFinalizer(cx: Context, node: Try, write: () => string): string {
  if (node.finalizer.length === 0) return write();
  const thrown = cx.temporary();
  return lines(
    "try {",
    `${thrown} = undefined;`,
    write(),
    "} catch ($thrown) {",
    `throw (${thrown} = ${placed(cx, "$thrown")});`,
    "} finally {",
    `if (!${cx.call("isSignal", thrown)}) {`,
    handling(cx, thrown, block(cx, node.finalizer)),
    "}",
    "}",
  );
}
