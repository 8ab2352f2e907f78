import { type Call, type Expression, suggest, type TypeDeclaration, type TypeExpression } from "@shio/parser";
import { isGlobal, soleBinding } from "../names/scope.ts";
import { definitionOf, type Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { walk } from "../tree/walk.ts";

type Named = Extract<TypeExpression, { kind: "Named" }>;

/** `any`, `source` and `dict` describe what a caller passes; a model cannot be asked for one. */
export type BasicType = "str" | "int" | "float" | "bool" | "decimal" | "date" | "list" | "dict" | "source" | "any";

type Meaning =
  | { kind: "basic"; name: BasicType }
  | { kind: "declared"; unit: Unit; declaration: TypeDeclaration; reference: Expression };

const BASIC = new Map<string, BasicType>([
  ...(["str", "int", "float", "bool", "decimal", "date", "list", "dict"] as const).map((name) => [name, name] as const),
  ["Decimal", "decimal"],
  ["decimal.Decimal", "decimal"],
  ["datetime.date", "date"],
  ["List", "list"],
  ["Dict", "dict"],
  ["Source", "source"],
  ["Any", "any"],
]);

const HABITS = new Map([
  ["string", "str"],
  ["number", "float"],
  ["boolean", "bool"],
  ["integer", "int"],
]);

/** What a type's name stands for; undefined when it is no type. */
export function meaningOf(unit: Unit, type: Named): Meaning | undefined {
  const { name, member, start, end } = type;
  const reference: Expression = member ? { kind: "Attribute", object: name, name: member, start, end } : name;
  const definition = definitionOf(unit, reference);
  const declaration = soleBinding(definition?.variable);
  if (definition && declaration?.kind === "Type")
    return { kind: "declared", unit: definition.unit, declaration, reference };
  const basic = BASIC.get(member ? `${name.id}.${member}` : name.id);
  return basic && { kind: "basic", name: basic };
}

/** Whether an annotation admits only plain data. */
export function isData(unit: Unit, type: TypeExpression | null): boolean {
  if (type?.kind !== "Named") return type?.kind === "Choice" || (type?.kind === "Optional" && isData(unit, type.inner));
  const meaning = meaningOf(unit, type);
  if (meaning?.kind !== "basic") return true;
  const isOpen =
    meaning.name === "any" || ((meaning.name === "list" || meaning.name === "dict") && type.args.length === 0);
  return !isOpen && type.args.every((argument) => isData(unit, argument));
}

/** For `lookup(fn, T)`, the `T`, which is written as an expression. */
export function answerTypeOf(unit: Unit, call: Call): TypeExpression | undefined {
  const written = isGlobal(unit.names, call.callee, "lookup") ? call.args[1] : undefined;
  return written && toType(written);
}

export function checkTypes(unit: Unit, report: Report): void {
  for (const statement of unit.module.body) {
    walk(statement, (node) => {
      if (node.kind === "Type") checkDeclaration(unit, node, report);
      if (node.kind === "Read") checkType(unit, node.type, true, report);
      if (node.kind === "Agent") for (const { type } of node.parameters) if (type) checkType(unit, type, false, report);
      const answer = node.kind === "Call" ? answerTypeOf(unit, node) : undefined;
      if (answer) checkType(unit, answer, false, report);
    });
  }
}

function toType(expression: Expression): Named | undefined {
  const { start, end } = expression;
  if (expression.kind === "Name") return { kind: "Named", name: expression, member: null, args: [], start, end };
  if (expression.kind !== "Attribute" && expression.kind !== "Subscript") return undefined;
  const base = toType(expression.object);
  if (expression.kind === "Attribute") return base && { ...base, member: expression.name, end };
  const items = expression.index.kind === "Tuple" ? expression.index.items : [expression.index];
  const args = items.flatMap((item) => toType(item) ?? []);
  return base && args.length === items.length ? { ...base, args, end } : undefined;
}

function checkDeclaration(unit: Unit, declaration: TypeDeclaration, report: Report): void {
  const seen = new Set<string>();
  for (const { name, type } of declaration.fields) {
    if (seen.has(name.id)) report("name-clash", name, `the field '${name.id}' is declared twice`, "Remove one.");
    if (name.id.startsWith("_")) report("bad-type", name, "a field cannot start with '_'", "Rename the field.");
    seen.add(name.id);
    checkType(unit, type, true, report);
    if (reaches(unit, type, declaration, new Set())) {
      report(
        "bad-type",
        type,
        `'${declaration.name.id}' contains itself`,
        "Use a flat list whose items name their parent.",
      );
    }
  }
}

function checkType(unit: Unit, type: TypeExpression, forModel: boolean, report: Report): void {
  if (type.kind === "Optional") checkType(unit, type.inner, forModel, report);
  if (type.kind !== "Named") return;
  const meaning = meaningOf(unit, type);
  const written = unit.file.slice(type);
  const basic = meaning?.kind === "basic" ? meaning.name : null;
  const arity = basic === "list" ? 1 : basic === "dict" ? 2 : 0;
  if (!meaning) {
    report("bad-type", type, `'${written}' is not a type`, unknownTypeHint(unit, type.name.id, forModel));
  } else if (forModel && (basic === "any" || basic === "source" || basic === "dict" || (arity && !type.args.length))) {
    report(
      "bad-type",
      type,
      `a model cannot be asked for '${written}'`,
      "Declare a 'type' with fields, or write list[T].",
    );
  } else if (type.args.length > 0 && type.args.length !== arity) {
    report("bad-type", type, `'${written}' is not a type`, "Only list[T] and dict[K, V] take brackets.");
  } else {
    for (const argument of type.args) checkType(unit, argument, forModel, report);
  }
}

function unknownTypeHint(unit: Unit, name: string, forModel: boolean): string {
  const declared = unit.module.body.flatMap((statement) => (statement.kind === "Type" ? statement.name.id : []));
  const near = HABITS.get(name) ?? suggest(name, [...declared, ...BASIC.keys()]);
  if (near) return `Did you mean '${near}'?`;
  const types = "Use str, int, float, bool, decimal, date, list[T], a choice or a declared type.";
  return forModel ? types : `${types} A model or a host object needs no annotation.`;
}

function reaches(unit: Unit, type: TypeExpression, goal: TypeDeclaration, seen: Set<TypeDeclaration>): boolean {
  if (type.kind !== "Named") return type.kind === "Optional" && reaches(unit, type.inner, goal, seen);
  const meaning = meaningOf(unit, type);
  if (meaning?.kind !== "declared") return type.args.some((argument) => reaches(unit, argument, goal, seen));
  if (meaning.declaration === goal) return true;
  if (seen.has(meaning.declaration)) return false;
  seen.add(meaning.declaration);
  return meaning.declaration.fields.some((field) => reaches(meaning.unit, field.type, goal, seen));
}
