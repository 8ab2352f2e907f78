// Shio's own statements. A check or a rule is written out in place, between calls that tell the agent's frame where it
// begins and ends, so the same code serves whether or not it waits for the host.

import { classesOf, codeTexts, type Scope, statementsIn, targetNames, toPath, walk } from "@shio/boundary";
import type { Agent, Check, Expression, For, Name, Read, Rule } from "@shio/parser";
import { type Context, identifier, known, lines, literal, variablesOf } from "./context.ts";
import { optional, test, value } from "./expressions.ts";
import { placed, signatureOf, tracked } from "./functions.ts";
import { declare, iterationOf } from "./iteration.ts";
import { withOtherwise } from "./loops.ts";
import { checkNames, checkResult, loadSealed } from "./names.ts";
import { signoff } from "./oversight.ts";
import { at, block } from "./statements.ts";
import { assign } from "./targets.ts";
import { slot, typeOf } from "./types.ts";

export function agent(cx: Context, node: Agent): string {
  const scope = cx.scopeOf(node);
  const names = node.parameters.map(({ name }) => identifier(name.id));
  const parameters = node.parameters.map((parameter) => `${slot(cx, parameter)},`);
  const body = cx.declaring(scope, names, () => {
    const signoffs = node.body.flatMap((statement) => (statement.kind === "Signoff" ? signoff(cx, statement) : []));
    return tracked(cx, lines(...signoffs, block(cx, node.body), "return null;"));
  });
  return lines(
    `new ${cx.helper("Agent")}({`,
    `name: ${literal(node.name.id)},`,
    `signature: ${signatureOf(node.parameters)},`,
    `checks: ${literal(checkNames(scope.variables.values()))},`,
    node.body.some(({ kind }) => kind === "Signoff") && "signsOff: true,",
    `classes: ${JSON.stringify(classesOf(cx.unit, node))},`,
    "parameters: [",
    ...parameters,
    "],",
    `*body(${[cx.frame(scope), ...names].join(", ")}) {`,
    node.body.some(({ kind }) => kind === "Guard") ? guarded(cx, body) : body,
    "},",
    "})",
  );
}

function guarded(cx: Context, body: string): string {
  return `return yield* ${cx.call("guarded", `(function* () {\n${body}\n})()`)};`;
}

/** Adjacent reads are all asked before any is waited for, up to one that sees another. */
export function reads(cx: Context, adjacent: readonly Read[]): string {
  const groups: Read[][] = [];
  for (const node of adjacent) {
    const group = groups.at(-1);
    const seen = node.seeing.map((expression) => toPath(expression)?.root.id);
    if (group && !group.some(({ name }) => seen.includes(name.id))) group.push(node);
    else groups.push([node]);
  }
  const frame = cx.frame(cx.variableOf(known(adjacent[0]).name).scope);
  const gather = `yield* ${frame}.gather();`;
  const parts = groups.map((group) => {
    const asked = lines(...group.map((node) => at(cx, node, read(cx, frame, node))));
    return group.length > 1 ? lines("try {", asked, "} finally {", gather, "}") : lines(asked, gather);
  });
  return lines(...parts);
}

function read(cx: Context, frame: string, node: Read): string {
  const seen = node.seeing.map((expression) => known(toPath(expression)));
  const facts = [
    `name: ${literal(node.name.id)}`,
    `type: ${typeOf(cx, node.type)}`,
    `sources: ${literal(node.sources.map((source) => cx.unit.file.slice(source)))}`,
    `seeing: ${literal(seen.map(({ root, fields }) => [root.id, ...fields]))}`,
  ];
  const args = [
    cx.constant("read", `{ ${facts.join(", ")} }`),
    optional(cx, node.key),
    `[${node.sources.map((source) => value(cx, source)).join(", ")}]`,
    value(cx, node.model),
    `[${seen.map(({ root }) => loadSealed(cx, root)).join(", ")}]`,
    value(cx, node.prompt),
  ];
  return assign(cx, node.name, `${frame}.read(${args.join(", ")})`);
}

export function check(cx: Context, node: Check): string {
  const scope = cx.scopeOf(node);
  const code = node.code?.id ?? null;
  const paths = pathsIn(cx, node.condition, scope);
  const site = cx.constant(
    "check",
    literal({
      kind: node.kind === "Check" ? "check" : "when",
      name: node.name.id,
      code,
      text: (code && codeTexts(cx.unit, cx.program.units).get(code)) ?? null,
      after: node.after.map((name) => name.id),
      paths: paths.map(({ root, fields }) => [root.id, ...fields]),
      advisers: cx.advisers.get(node) ?? [],
    }),
  );
  const runs = node.after.map((name) => checkResult(cx, cx.variableOf(name), "passedSince")).join(" && ") || "true";
  const judge = `$claim.judge(${test(cx, node.condition)})`;
  const body = lines(
    node.key !== null && `$claim.key = ${value(cx, node.key)};`,
    `if (!$claim.skipped${node.detail ? ` && !${judge}) $claim.explain(${value(cx, node.detail)})` : `) ${judge}`};`,
  );
  const named = `[${paths.map(({ root }) => identifier(root.id)).join(", ")}]`;
  return claim(cx, scope, `${site}, ${runs}`, body, named);
}

/** The head is evaluated like a check. Each name that it binds is then sealed, except `enumerate`'s counter. */
export function readingLoop(cx: Context, node: For): string {
  const [head, rows] = [known(cx.unit.names.heads.get(node)), cx.temporary()];
  const names = [...new Map(targetNames(node.target).map((name) => [identifier(name.id), name]))];
  const list = names.map(([id]) => id).join(", ");
  const row = names.map(([id, name]) =>
    cx.variableOf(name).role === "reading" ? cx.call("sealed", literal(name.id), id) : id,
  );
  const iteration = iterationOf(cx, node.target, node.iterable);
  const collect = iteration.loop(`$rows.push([${row.join(", ")}]);`);
  const site = {
    kind: "for",
    name: `for ${cx.unit.file.slice(node.iterable)}`,
    code: null,
    text: null,
    after: [],
    paths: [],
    holds: statementsIn(node.body).flatMap((statement) => (statement.kind === "Check" ? statement.name.id : [])),
    whens: statementsIn(node.body).flatMap((statement) => (statement.kind === "When" ? statement.name.id : [])),
  };
  const body = lines(
    "const $rows = [];",
    declare(iteration),
    "{",
    `let ${list};`,
    collect,
    "}",
    `${rows} = $rows;`,
    "$claim.judge(true);",
  );
  return lines(
    `${rows} = null;`,
    claim(cx, head, `${cx.constant("check", literal(site))}, true`, body, "[]"),
    `if (${rows} !== null) ${withOtherwise(cx, node, (turn) => `for (let [${list}] of ${rows}) {\n${turn}\n}`)}`,
  );
}

export function rule(cx: Context, node: Rule): string {
  const scope = cx.scopeOf(node);
  const frame = cx.frame(scope);
  const key = (): string | false =>
    node.key !== null && `$line = ${cx.line(node)}; $rule.key = ${value(cx, node.key)};`;
  const body = cx.declaring(scope, [], () => tracked(cx, lines(key(), block(cx, node.body), "return null;")));
  const outcome = cx.waiting.within(scope) ? `yield* (function* () {\n${body}\n})()` : `(() => {\n${body}\n})()`;
  return lines(
    "{",
    `const $rule = ${frame}.beginRule(${literal(node.name.id)});`,
    "try {",
    assign(cx, node.name, `${frame}.endRule($rule, ${outcome})`),
    "} catch ($thrown) {",
    `throw ${frame}.abandonRule($rule, ${placed(cx, "$thrown")});`,
    "}",
    "}",
  );
}

function claim(cx: Context, scope: Scope, begin: string, body: string, named: string): string {
  const frame = cx.frame(scope);
  const own = variablesOf(scope);
  return lines(
    "{",
    `const $claim = ${frame}.beginClaim(${begin});`,
    "try {",
    own.length > 0 && `let ${own.join(", ")};`,
    body,
    "} catch ($thrown) {",
    `$claim.threw(${placed(cx, "$thrown")});`,
    "}",
    `${frame}.endClaim($claim, ${named});`,
    "}",
  );
}

/** The agent's variables and their fields that a condition names. Their values are recorded as its arguments. */
function pathsIn(cx: Context, condition: Expression, scope: Scope): { root: Name; fields: string[] }[] {
  const paths = new Map<string, { root: Name; fields: string[] }>();
  walk(condition, (node) => {
    const path = node.kind === "Name" || node.kind === "Attribute" ? toPath(node) : null;
    if (!path) return true;
    const { role, scope: owner } = cx.variableOf(path.root);
    const isOuter = owner !== null && !owner.isInside(scope) && (role === "plain" || role === "reading");
    if (isOuter) paths.set([path.root.id, ...path.fields].join("."), path);
    return false;
  });
  return [...paths.values()];
}
