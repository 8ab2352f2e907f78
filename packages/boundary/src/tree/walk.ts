import type { Clause, Expression, Name, Parameter, Statement, Template } from "@shio/parser";

export type Node = Statement | Expression;

/** Visits `node` and all below it, parents first. Returning false leaves a node's children out. */
export function walk(
  node: Node,
  visit: (node: Node, parent: Node | null) => unknown,
  parent: Node | null = null,
): void {
  if (visit(node, parent) === false) return;
  for (const child of childrenOf(node)) walk(child, visit, node);
}

/** Statements and expressions directly inside `node`. A name that only declares (a `def`'s, a `read`'s) is not one. */
export function childrenOf(node: Node): Node[] {
  return partsOf(node).filter((part) => part !== null);
}

/** The statements directly inside `statement` that belong to the same function. */
export function blocksOf(statement: Statement): Statement[] {
  switch (statement.kind) {
    case "If":
    case "While":
    case "For":
      return [...statement.body, ...statement.otherwise];
    case "Try":
      return [
        ...statement.body,
        ...statement.handlers.flatMap((handler) => handler.body),
        ...statement.otherwise,
        ...statement.finalizer,
      ];
    default:
      return [];
  }
}

/** Every statement of one function, at any depth of blocks. */
export function statementsIn(body: readonly Statement[]): Statement[] {
  return body.flatMap((statement) => [statement, ...statementsIn(blocksOf(statement))]);
}

/** The names that assigning to `target` binds. */
export function targetNames(target: Expression): Name[] {
  if (target.kind === "Name") return [target];
  if (target.kind === "Starred") return targetNames(target.value);
  return target.kind === "Tuple" || target.kind === "List" ? target.items.flatMap(targetNames) : [];
}

/** `a.b.c` as its root and `["b", "c"]`; null for any other expression. */
export function toPath(expression: Expression): { root: Name; fields: string[] } | null {
  if (expression.kind === "Name") return { root: expression, fields: [] };
  if (expression.kind !== "Attribute") return null;
  const path = toPath(expression.object);
  return path && { root: path.root, fields: [...path.fields, expression.name] };
}

function partsOf(node: Node): (Node | null)[] {
  switch (node.kind) {
    case "Template":
      return templateParts(node);
    case "List":
    case "Tuple":
    case "Set":
      return node.items;
    case "Dict":
      return node.entries.flatMap((entry) => [entry.key, entry.value]);
    case "ListComprehension":
    case "SetComprehension":
    case "Generator":
      return [...node.clauses.flatMap(clauseParts), node.item];
    case "DictComprehension":
      return [...node.clauses.flatMap(clauseParts), node.key, node.item];
    case "Starred":
    case "Expression":
    case "Return":
    case "Model":
      return [node.value];
    case "Attribute":
      return [node.object];
    case "Subscript":
      return [node.object, node.index];
    case "Slice":
      return [node.lower, node.upper, node.step];
    case "Call":
      return [node.callee, ...node.args, ...node.keywords.map((keyword) => keyword.value)];
    case "Unary":
      return [node.operand];
    case "Binary":
      return [node.left, node.right];
    case "Logical":
      return node.operands;
    case "Comparison":
      return [node.left, ...node.links.map((link) => link.right)];
    case "Conditional":
      return [node.test, node.whenTrue, node.whenFalse];
    case "Lambda":
      return [...defaultsOf(node.parameters), node.body];
    case "Walrus":
    case "AugmentedAssign":
      return [node.value, node.target];
    case "Assign":
      return [node.value, ...node.targets];
    case "Delete":
      return node.targets;
    case "Raise":
      return [node.exception, node.cause];
    case "Assert":
      return [node.test, node.message];
    case "If":
    case "While":
      return [node.test, ...blocksOf(node)];
    case "For":
      return [node.iterable, node.target, ...blocksOf(node)];
    case "Try":
      return [...node.handlers.map((handler) => handler.type), ...blocksOf(node)];
    case "Def":
    case "Agent":
      return [...defaultsOf(node.parameters), ...node.body];
    case "Type":
      return node.fields.map((field) => field.default);
    case "Read":
      return [node.key, ...node.sources, node.model, ...node.seeing, node.prompt];
    case "Check":
    case "When":
      return [...node.after, node.key, node.condition, node.detail];
    case "Rule":
      return [node.key, ...node.body];
    case "Signoff":
      return [node.condition];
    case "Tool":
      return [...defaultsOf(node.parameters), node.implementation];
    case "Guard":
      return [node.request, node.model, node.approver];
    case "ToolCall":
      return [node.call, node.result === "return" ? null : node.result];
    case "Train":
      return [node.agent];
    case "Settle":
      return [node.agent, ...node.body];
    case "Main":
      return node.body;
    default:
      return [];
  }
}

function templateParts(template: Template): (Node | null)[] {
  return template.parts.flatMap((part) => (typeof part === "string" ? [] : [part.value, part.spec]));
}

function clauseParts(clause: Clause): Node[] {
  return [clause.iterable, clause.target, ...clause.conditions];
}

function defaultsOf(parameters: readonly Parameter[]): (Node | null)[] {
  return parameters.map((parameter) => parameter.default);
}
