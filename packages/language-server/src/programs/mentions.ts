// Finds every place in a file that names something. The checker has resolved most names; this adds those that it has no
// need to resolve: fields, keyword arguments, reason codes, check names in quotes, and what programs share with policies.

import {
  type CheckedProgram,
  checkNamedBy,
  type Declared,
  declaredOf,
  definitionOf,
  fieldOf,
  heldBy,
  isClass,
  isGlobal,
  type Node,
  type Scope,
  soleBinding,
  textOf,
  type Unit,
  type Variable,
  walk,
} from "@shio/boundary";
import type { Call, Expression, Field, ImportFrom, Name, Parameter, Span, TypeExpression } from "@shio/parser";
import { classKey, type Mention, tableKey, toRange, valueKey } from "../document.ts";

export type Subject =
  | { kind: "variable"; unit: Unit; variable: Variable }
  | { kind: "field"; owner: Declared; field: Field }
  | { kind: "code"; text: string | undefined }
  | { kind: "class" | "table" | "value" };

export interface ProgramMention extends Mention {
  subject: Subject;
  /** The expression that it ends, if it is part of one. */
  node?: Node | undefined;
}

export class MentionFinder {
  readonly mentions: ProgramMention[] = [];
  /** Members of values whose type nothing declares. Any of them may be a field. */
  readonly untyped: { name: string; span: Span }[] = [];
  private readonly unit: Unit;
  private readonly taken = new Set<number>();

  constructor(
    private readonly program: CheckedProgram,
    private readonly pathOf: (unit: Unit) => string,
  ) {
    this.unit = program.entry;
    for (const statement of this.unit.module.body) this.visit(statement, this.unit.names.top);
    for (const [name, { variable, binds }] of this.unit.names.references) {
      this.variable(name, definitionOf(this.unit, name) ?? { unit: this.unit, variable }, binds, name);
    }
    this.mentions.sort(
      ({ range: a }, { range: b }) => a.start.line - b.start.line || a.start.character - b.start.character,
    );
  }

  private visit(root: Node, scope: Scope): void {
    walk(root, (node) => {
      const inner = node === root ? undefined : this.unit.names.scopes.get(node);
      if (inner) this.visit(node, inner);
      else this.node(node, this.unit.names.scopes.get(node) ?? scope);
      return !inner;
    });
  }

  private node(node: Node, scope: Scope): void {
    switch (node.kind) {
      case "Attribute":
        return this.member(node, node.object, node.name, { start: node.end - node.name.length, end: node.end });
      case "Subscript":
        return this.quoted(node.index, (name, span) => this.member(node, node.object, name, span));
      case "Call":
        return this.call(node, scope);
      case "Type":
        for (const field of node.fields) {
          this.field(field.name, { unit: this.unit, declaration: node }, field.name.id, true);
          this.slot(field);
        }
        return;
      case "Agent":
      case "Tool":
        for (const parameter of node.parameters) this.slot(parameter);
        return;
      case "Read":
        return this.type(node.type);
      case "Codes":
        for (const { code } of node.entries) this.code(code, true);
        return;
      case "Check":
        return node.code ? this.code(node.code, false) : undefined;
      case "ImportFrom":
        return this.aliases(node);
      case "Nonlocal":
        for (const name of node.names) this.local(name, name.id, scope);
        return;
      case "Signoff":
        for (const name of node.makers) this.local(name, name.id, scope.nearest("agent"));
        return;
    }
  }

  private member(node: Node, object: Expression, name: string, span: Span): void {
    const definition = definitionOf(this.unit, node);
    const held = heldBy(this.unit, object);
    if (definition) this.variable(span, definition, false, node);
    else if (held?.kind === "table") this.add(span, valueKey(held.name, name), { kind: "value" }, false);
    else if (held) this.field(span, declaredOf(held), name, false, node);
    else this.untyped.push({ name, span });
  }

  private call(call: Call, scope: Scope): void {
    const { callee, args } = call;
    this.quoted(checkNamedBy(this.unit, call), (name, span) => this.local(span, name, scope.nearest("agent")));
    if (isGlobal(this.unit.names, callee, "in_force")) {
      this.quoted(args[0], (name, span) => this.add(span, tableKey(name), { kind: "table" }, false));
    } else if (isGlobal(this.unit.names, callee, "getattr") && args[0]) {
      const [object] = args;
      this.quoted(args[1], (name, span) => this.member(call, object, name, span));
    } else if (callee.kind === "Attribute" && callee.name === "get") {
      this.quoted(args[0], (name, span) => this.member(call, callee.object, name, span));
    }
    if (call.keywords.length > 0) this.keywords(call);
  }

  private keywords({ callee, keywords, start }: Call): void {
    const { unit, variable } = definitionOf(this.unit, callee) ?? {};
    const called = soleBinding(variable);
    if (!unit || !called) return;
    for (const { name, value } of keywords) {
      const span = name ? this.wordBefore(value.start, start, /([^\s,(]+)\s*=[\s(]*$/d) : undefined;
      if (!name || !span) continue;
      if (called.kind === "Type") this.field(span, { unit, declaration: called }, name, false);
      const parameter = unit.names.scopes.get(called)?.variables.get(name);
      if (parameter?.bindings.some((binding) => "mode" in binding)) this.variable(span, { unit, variable: parameter });
    }
  }

  /** In `from m import a as b`, the `a`. */
  private aliases(statement: ImportFrom): void {
    for (const { imported, name } of statement.names) {
      const span =
        imported === name.id ? undefined : this.wordBefore(name.start, statement.start, /([^\s,(]+)\s+as\s+$/d);
      const definition = span && definitionOf(this.unit, name);
      if (span && definition && definition.unit !== this.unit) this.variable(span, definition);
    }
  }

  private slot(slot: Field | Parameter): void {
    if (slot.type) this.type(slot.type);
    const { dataClass } = slot;
    if (!isClass(dataClass)) return;
    const found = new RegExp(`\\bas\\s+(${dataClass})(?![\\p{L}\\p{N}_])`, "du").exec(this.unit.file.slice(slot));
    const [start, end] = found?.indices?.[1] ?? [];
    if (start === undefined || end === undefined) return;
    this.add({ start: slot.start + start, end: slot.start + end }, classKey(dataClass), { kind: "class" }, false);
  }

  /** In `module.Type`, the `Type`. */
  private type(type: TypeExpression): void {
    if (type.kind === "Optional") this.type(type.inner);
    if (type.kind !== "Named") return;
    for (const argument of type.args) this.type(argument);
    const { name: object, member, start, end } = type;
    if (member) this.node({ kind: "Attribute", object, name: member, start, end }, this.unit.names.top);
  }

  private code(name: Name, declares: boolean): void {
    const entries = [this.unit, ...this.program.units.toReversed()].flatMap((unit) =>
      unit.module.body.flatMap((node) =>
        node.kind === "Codes" ? node.entries.map((entry) => ({ unit, ...entry })) : [],
      ),
    );
    const { unit = this.unit, text } = entries.find(({ code }) => code.id === name.id) ?? {};
    this.add(name, `code ${this.pathOf(unit)} ${name.id}`, { kind: "code", text: textOf(text) }, declares);
  }

  private field(span: Span, owner: Declared | undefined, name: string, declares: boolean, node?: Node): void {
    const field = fieldOf(owner, name);
    if (!owner || !field) return;
    const key = `field ${this.pathOf(owner.unit)} ${owner.declaration.name.id}.${name}`;
    this.add(span, key, { kind: "field", owner, field }, declares, node);
  }

  private local(span: Span, name: string, scope: Scope | null): void {
    const variable = scope?.find(name);
    if (variable) this.variable(span, { unit: this.unit, variable });
  }

  /** A name that an import gave with `as` is this file's own. One that Shio supplies is nobody's. */
  private variable(span: Span, found: { unit: Unit; variable: Variable }, binds = false, node?: Node): void {
    const own = node?.kind === "Name" ? this.unit.names.references.get(node)?.variable : undefined;
    const { unit, variable } = own && own.name !== found.variable.name ? { unit: this.unit, variable: own } : found;
    if (!variable.scope || variable.bindings.length === 0 || isSupplied(variable)) return;
    const { kind, node: opener } = variable.scope;
    const place = opener && unit.file.locate(opener.start);
    const key = `variable ${this.pathOf(unit)} ${kind} ${place?.line}:${place?.column} ${variable.name}`;
    this.add(span, key, { kind: "variable", ...found }, binds && unit === this.unit, node);
  }

  private add(span: Span, key: string, subject: Subject, declares: boolean, node?: Node): void {
    if (this.taken.has(span.start)) return;
    this.taken.add(span.start);
    const { file } = this.unit;
    this.mentions.push({
      key,
      kind: subject.kind,
      name: file.slice(span),
      range: toRange(file, span),
      declares,
      subject,
      node,
    });
  }

  /** A string literal, if it is spelt with no escape: its text, and the span inside its quotes. */
  private quoted(node: Node | undefined, use: (text: string, span: Span) => void): void {
    const text = textOf(node);
    const span = node && { start: node.start + 1, end: node.end - 1 };
    if (text !== undefined && span && this.unit.file.slice(span) === text) use(text, span);
  }

  /** For a word that the tree keeps no place for. `pattern` is matched against the text that ends at `end`. */
  private wordBefore(end: number, least: number, pattern: RegExp): Span | undefined {
    const from = Math.max(least, end - 200);
    const [first, last] = pattern.exec(this.unit.file.text.slice(from, end))?.indices?.[1] ?? [];
    return first === undefined || last === undefined ? undefined : { start: from + first, end: from + last };
  }
}

/** `outcome` and `decision_id` in a `settle`, and an outcome's fields in a `signoff`. */
function isSupplied({ bindings: [binding] }: Variable): boolean {
  return binding !== undefined && "kind" in binding && (binding.kind === "Settle" || binding.kind === "Signoff");
}
