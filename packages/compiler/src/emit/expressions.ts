import type {
  Binary,
  Comparison,
  ComparisonOperator,
  DictDisplay,
  Expression,
  Logical,
  Subscript,
  Template,
} from "@shio/parser";
import { call } from "./calls.ts";
import { comprehension } from "./comprehensions.ts";
import { type Context, literal } from "./context.ts";
import { onFloats } from "./floats.ts";
import { lambda } from "./functions.ts";
import { load, loadSealed, store } from "./names.ts";
import { arithmetic, equal, holding, ordered, truth, viaObject } from "./operators.ts";

const UNARY = { "-": "neg", "+": "pos", "~": "invert" };
const CONVERSION = { r: "repr", s: "str", a: "ascii" };

/** JavaScript that gives the expression's value. It can stand as an operand without more brackets. */
export function value(cx: Context, node: Expression): string {
  return cx.nested(() => expression(cx, node));
}

function expression(cx: Context, node: Expression): string {
  switch (node.kind) {
    case "Name":
      return load(cx, node);
    case "Constant":
      return typeof node.value === "bigint" ? `${node.value}n` : literal(node.value);
    case "Float":
      return cx.constant("float", `new ${cx.helper("Float")}(${node.value})`);
    case "Ellipsis":
      return cx.helper("ELLIPSIS");
    case "Template":
      return template(cx, node);
    case "List":
      return `new ${cx.helper("List")}(${items(cx, node.items)})`;
    case "Tuple":
      return unchanging(cx, node);
    case "Set":
      return `${cx.helper("ShioSet")}.from(${items(cx, node.items)})`;
    case "Dict":
      return dict(cx, node);
    case "ListComprehension":
    case "SetComprehension":
    case "DictComprehension":
    case "Generator":
      return comprehension(cx, node);
    case "Attribute":
      return cx.call("getAttribute", value(cx, node.object), literal(node.name));
    case "Subscript":
      return subscript(cx, node);
    case "Slice":
      return `new ${cx.helper("Slice")}(${[node.lower, node.upper, node.step].map((part) => optional(cx, part)).join(", ")})`;
    case "Call":
      return call(cx, node);
    case "Unary":
      return node.operator === "not"
        ? `!${test(cx, node.operand)}`
        : cx.call(UNARY[node.operator], value(cx, node.operand));
    case "Binary":
      return onFloats(cx, node, binary(cx, node));
    case "Logical":
      return logical(cx, node);
    case "Comparison":
      return comparison(cx, node);
    case "Conditional":
      return `(${test(cx, node.test)} ? ${value(cx, node.whenTrue)} : ${value(cx, node.whenFalse)})`;
    case "Lambda":
      return lambda(cx, node);
    case "Walrus":
      return `(${store(cx, node.target, value(cx, node.value))})`;
    default:
      throw new Error(`internal error: cannot compile ${node.kind}`);
  }
}

function subscript(cx: Context, { object, index }: Subscript): string {
  if (index.kind !== "Slice" || index.step)
    return viaObject(cx, "getItem", "getItem", value(cx, object), value(cx, index));
  return cx.call("getSlice", value(cx, object), optional(cx, index.lower), optional(cx, index.upper));
}

function binary(cx: Context, { operator, left, right }: Binary): string {
  const operand = (node: Expression): string =>
    node.kind === "Binary" ? cx.nested(() => binary(cx, node)) : value(cx, node);
  return arithmetic(cx, operator, [operand(left), operand(right)]);
}

/** For a value that nothing will change or keep, or a tuple. A display of constants is then made only once. */
export function unchanging(cx: Context, node: Expression): string {
  if (node.kind !== "Tuple" && node.kind !== "List" && node.kind !== "Set") return value(cx, node);
  const code = node.kind === "Tuple" ? `new ${cx.helper("Tuple")}(${items(cx, node.items)})` : value(cx, node);
  return node.items.every(isConstant) ? cx.constant("items", code) : code;
}

function isConstant(node: Expression): boolean {
  if (node.kind === "Tuple") return node.items.every(isConstant);
  if (node.kind !== "Unary") return node.kind === "Constant" || node.kind === "Float";
  return node.operator === "-" && node.operand.kind === "Constant" && typeof node.operand.value === "number";
}

export function optional(cx: Context, node: Expression | null): string {
  return node ? value(cx, node) : "null";
}

/** JavaScript that gives the expression's truth, as a boolean. */
export function test(cx: Context, node: Expression): string {
  if (node.kind === "Comparison" || (node.kind === "Unary" && node.operator === "not")) return value(cx, node);
  if (node.kind === "Constant" && typeof node.value === "boolean") return String(node.value);
  if (node.kind === "Logical") {
    return `(${node.operands.map((operand) => test(cx, operand)).join(node.operator === "and" ? " && " : " || ")})`;
  }
  if (node.kind !== "Name") return truth(cx, value(cx, node));
  const { role } = cx.variableOf(node);
  if (role === "check") return load(cx, node);
  return role === "reading" ? cx.call("isTrue", loadSealed(cx, node)) : truth(cx, load(cx, node));
}

/** An array of the items, with each `*iterable` spread. */
export function items(cx: Context, nodes: readonly Expression[]): string {
  const parts = nodes.map((node) =>
    node.kind === "Starred" ? `...${cx.call("toArray", drained(cx, node.value))}` : value(cx, node),
  );
  return `[${parts.join(", ")}]`;
}

/** A value that is about to be iterated to its end, with any waiting done first. */
export function drained(cx: Context, node: Expression, code = value(cx, node)): string {
  return cx.waiting.iterates(node) ? `(yield* ${cx.call("drain", code)})` : code;
}

function template(cx: Context, node: Template): string {
  const parts = node.parts.map((part) => {
    if (typeof part === "string") return literal(part);
    const converted = part.conversion
      ? cx.call(CONVERSION[part.conversion], value(cx, part.value))
      : value(cx, part.value);
    return part.spec ? cx.call("format", converted, template(cx, part.spec)) : cx.call("str", converted);
  });
  return parts.length > 1 ? cx.call("flattened", parts.join(" + ")) : (parts[0] ?? '""');
}

function dict(cx: Context, node: DictDisplay): string {
  const keys = node.entries.flatMap(({ key }) =>
    key?.kind === "Constant" && typeof key.value === "string" ? [key.value] : [],
  );
  if (new Set(keys).size === node.entries.length) {
    const values = node.entries.map((entry) => value(cx, entry.value));
    return `${cx.helper("Dict")}.ofDistinct(${cx.constant("keys", literal(keys))}, [${values.join(", ")}])`;
  }
  if (node.entries.every((entry) => entry.key)) {
    return cx.call(
      "dictOf",
      `[${node.entries.map((entry) => `${optional(cx, entry.key)}, ${value(cx, entry.value)}`).join(", ")}]`,
    );
  }
  const result = cx.temporary();
  const steps = node.entries.map((entry) =>
    entry.key
      ? `${result}.set(${value(cx, entry.key)}, ${value(cx, entry.value)})`
      : cx.call("mergeInto", result, value(cx, entry.value)),
  );
  return `(${result} = new ${cx.helper("Dict")}(), ${steps.join(", ")}, ${result})`;
}

function logical(cx: Context, node: Logical): string {
  const result = cx.temporary();
  const steps = node.operands.map((operand) => `${result} = ${value(cx, operand)}`);
  const tests = steps.map((step, index) => (index < steps.length - 1 ? cx.call("truthy", step) : `(${step})`));
  return `(${tests.join(node.operator === "and" ? " && " : " || ")}, ${result})`;
}

function comparison(cx: Context, node: Comparison): string {
  const [first] = node.links;
  if (node.links.length === 1 && first?.right.kind === "Constant" && first.right.value === null) {
    const isReading = node.left.kind === "Name" && cx.variableOf(node.left).role === "reading";
    const left = node.left.kind === "Name" && isReading ? cx.call("peek", loadSealed(cx, node.left)) : undefined;
    if (first.operator.startsWith("is"))
      return `(${left ?? value(cx, node.left)} ${first.operator === "is" ? "===" : "!=="} null)`;
  }
  let left = value(cx, node.left);
  const links = node.links.map((link, index) => {
    const kept = index < node.links.length - 1 ? cx.temporary() : undefined;
    const right = link.operator.endsWith("in") && !kept ? unchanging(cx, link.right) : value(cx, link.right);
    const code = compare(
      cx,
      link.operator,
      left,
      kept ? `(${kept} = ${right})` : right,
      cx.waiting.iterates(link.right),
    );
    left = kept ?? "";
    return code;
  });
  return links.length > 1 ? `(${links.join(" && ")})` : links.join("");
}

function compare(cx: Context, operator: ComparisonOperator, left: string, right: string, waits: boolean): string {
  switch (operator) {
    case "==":
      return equal(cx, left, right);
    case "is":
      return cx.call("identical", left, right);
    case "in":
      if (waits) return `(yield* ${cx.call("isInOrSuspend", left, right)})`;
      return holding(cx, [left, right], ([item, container]) => viaObject(cx, "contains", "contains", container, item));
    case "!=":
      return `!${compare(cx, "==", left, right, waits)}`;
    case "is not":
      return `!${compare(cx, "is", left, right, waits)}`;
    case "not in":
      return `!${compare(cx, "in", left, right, waits)}`;
    default:
      return ordered(cx, operator, left, right);
  }
}
