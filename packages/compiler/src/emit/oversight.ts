import { type Scope, walk } from "@shio/boundary";
import type { Settle, Signoff } from "@shio/parser";
import { type Context, identifier, lines, literal } from "./context.ts";
import { test } from "./expressions.ts";
import { tracked } from "./functions.ts";
import { block } from "./statements.ts";

/** Declares a sign-off at the start of its agent, wherever it is written, so that no early `return` gets past it. */
export function signoff(cx: Context, node: Signoff): string {
  const scope = cx.scopeOf(node);
  const makers = node.makers.map(({ id }) => `[${literal(id)}, $field(${literal(id)}), ${outerValue(scope, id)}]`);
  return lines(
    `${cx.frame(scope)}.signoffs.push({`,
    `outcome: ${literal(node.outcome)},`,
    `roles: ${literal(node.roles)},`,
    `text: ${literal(node.condition && cx.unit.file.slice(node.condition))},`,
    `makers: ($field) => [${makers.join(", ")}],`,
    `test: ($field, $show) => ${condition(cx, node, scope)},`,
    "});",
  );
}

/** Declares a block before the module's top level runs. */
export function settle(cx: Context, node: Settle): string {
  const given = ["outcome", "decision_id"];
  const body = cx.declaring(cx.scopeOf(node), given, () => tracked(cx, lines(block(cx, node.body), "return null;")));
  const heading = `agent: () => ${identifier(node.agent.id)}, outcome: ${literal(node.outcome)}`;
  cx.constants.push(`$link.settle({ ${heading}, *body(${given.join(", ")}) {\n${body}\n} });`);
  return "";
}

/** A generator whose parameters are the outcome's fields. A field that the outcome lacks is the variable of that name. */
function condition(cx: Context, node: Signoff, scope: Scope): string {
  const fields = [...scope.variables.values()]
    .filter(({ bindings }) => bindings.includes(node))
    .map(({ name }) => name);
  const shown = new Set<string>();
  const body = cx.declaring(scope, fields.map(identifier), () => {
    if (!node.condition) return "return true;";
    walk(node.condition, (part) => {
      const variable = part.kind === "Name" ? cx.variableOf(part) : undefined;
      if (variable?.role === "plain" && variable.scope && scope.isInside(variable.scope)) shown.add(variable.name);
    });
    const values = [...shown].map((name) => `[${literal(name)}, ${identifier(name)}]`);
    return lines(`$show([${values.join(", ")}]);`, `return ${test(cx, node.condition)};`);
  });
  const values = fields.map((name) => `$field(${literal(name)}, ${outerValue(scope, name)})`);
  return `(function* (${fields.map(identifier).join(", ")}) {\n${body}\n})(${values.join(", ")})`;
}

function outerValue({ parent }: Scope, name: string): string {
  return parent?.find(name)?.role === "plain" ? identifier(name) : "undefined";
}
