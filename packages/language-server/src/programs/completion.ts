import {
  CHECKS_MEMBERS,
  type CheckedProgram,
  codeTexts,
  declaredOf,
  heldBy,
  isSource,
  type Node,
  type Scope,
  type Unit,
  type Variable,
  walk,
} from "@shio/boundary";
import type { Attribute } from "@shio/parser";
import { GLOBAL_NAMES, MODULE_NAMES } from "@shio/runtime";
import { type CompletionItem, CompletionItemKind as Kind, type Position } from "vscode-languageserver/node";
import { textBefore, toItems, toOffset, valueKey } from "../document.ts";
import type { ProgramDocument } from "./document.ts";

const TYPES = ["str", "int", "float", "bool", "decimal", "date", "list"];
const SOURCE = ["name", "text", "visible_text", "hidden_text"];
const TOP_WORDS = ["agent", "type", "model", "codes", "main", "regulated", "settle", "train", "tool"];
const AGENT_WORDS = ["read", "check", "when", "rule", "signoff", "guard", "call"];

/** What may stand at a place. The document has a stand-in for the word there. */
export function complete(document: ProgramDocument, position: Position): CompletionItem[] {
  const { program } = document;
  const unit = program.entry;
  const offset = toOffset(unit.file, position);
  const before = textBefore(document.file, toOffset(document.file, position)).replace(/[\p{L}\p{N}_]*$/u, "");
  const scope = scopeAt(unit, offset);
  const path = nodesAt(unit, offset);
  const inner = path.at(-1);
  if (/^\s*check\b[^:]*\bas\s+$/.test(before)) return codes(program);
  if (/^\s*(check|when)\b[^:]*\bafter\s+([^\s,:]+\s*,\s*)*$/.test(before)) return checks(scope, offset);
  if (/\bchecks\.(passed|failed|skipped|ran)\(\s*["']?$/.test(before)) return checks(scope, offset);
  if (/\bin_force\(\s*["']$/.test(before)) return shared(document, "table");
  if (/^\s*(import|from)\s+$/.test(before)) return toItems(MODULE_NAMES, Kind.Module);
  if (before.endsWith(".")) return inner?.kind === "Attribute" ? members(document, inner) : [];
  const hasSlots = inner?.kind === "Type" || /^\s*agent\b/.test(before);
  if (hasSlots && /\bas\s+$/.test(before)) return shared(document, "class");
  if ((hasSlots || /^\s*read\b/.test(before)) && /:\s*(list\[)*$/.test(before)) return types(unit);
  const isProse =
    inner?.kind === "Template" || inner?.kind === "Constant" || inner?.kind === "Type" || /^[^"']*#/.test(before);
  return isProse ? [] : [...names(scope, /\bseeing\b|^\s*for\b/.test(before)), ...words(scope, before)];
}

function members(document: ProgramDocument, { object }: Attribute): CompletionItem[] {
  const unit = document.program.entry;
  const held = heldBy(unit, object);
  const variable = object.kind === "Name" ? unit.names.references.get(object)?.variable : undefined;
  if (variable?.role === "checks") return toItems(CHECKS_MEMBERS, Kind.Method);
  if (isSource(held)) return toItems(SOURCE, Kind.Field);
  if (held?.kind === "table") return shared(document, "value", (key, name) => key === valueKey(held.name, name));
  const declared = declaredOf(held);
  if (!declared) return exportsOf(unit, variable);
  return declared.declaration.fields.map(({ name, type, description }) => ({
    label: name.id,
    kind: Kind.Field,
    detail: declared.unit.file.slice(type),
    documentation: description ?? undefined,
  }));
}

function exportsOf(unit: Unit, variable: Variable | undefined): CompletionItem[] {
  const [binding] = variable?.bindings ?? [];
  const target = binding && "kind" in binding && binding.kind === "Import" ? unit.imports.get(binding) : undefined;
  return target?.kind === "shio" ? toItems(target.unit.names.top.variables.keys(), Kind.Variable) : [];
}

function codes({ entry, units }: CheckedProgram): CompletionItem[] {
  return Array.from(codeTexts(entry, units), ([label, detail]) => ({ label, detail, kind: Kind.EnumMember }));
}

/** Those that have run by here. */
function checks(scope: Scope, offset: number): CompletionItem[] {
  const variables = [...(scope.nearest("agent")?.variables.values() ?? [])];
  const earlier = variables.filter(
    ({ role, bindings }) => role === "check" && bindings.some(({ end }) => end < offset),
  );
  return toItems(
    earlier.map(({ name }) => name),
    Kind.Event,
  );
}

function types({ names: { top } }: Unit): CompletionItem[] {
  const declared = [...top.variables.values()].filter(({ name, bindings: [binding] }) => {
    return (
      binding &&
      "kind" in binding &&
      (binding.kind === "Type" || (binding.kind === "ImportFrom" && /^\p{Lu}\p{Ll}/u.test(name)))
    );
  });
  return toItems([...declared.map(({ name }) => name), ...TYPES], Kind.Struct);
}

/** What the project's policies declare. */
function shared(
  { workspace, path }: ProgramDocument,
  kind: "class" | "table" | "value",
  wanted: (key: string, name: string) => boolean = () => true,
): CompletionItem[] {
  const mentions = workspace.policiesAround(path).flatMap((policy) => policy.mentions());
  const found = mentions.filter((mention) => mention.kind === kind && wanted(mention.key, mention.name));
  return toItems([...found.map(({ name }) => name), ...(kind === "class" ? ["Public"] : [])], Kind.Constant);
}

/** A reading is offered only where it may be named. */
function names(scope: Scope, takesReadings: boolean): CompletionItem[] {
  const own: string[] = [];
  for (let around: Scope | null = scope; around; around = around.parent) {
    for (const { name, role } of around.variables.values()) {
      if (role !== "reading" || takesReadings || scope.seesReadings) own.push(name);
    }
  }
  const builtIn = [...GLOBAL_NAMES].filter((name) => !scope.find(name));
  return [...toItems(own, Kind.Variable), ...toItems(builtIn, Kind.Function)];
}

function words(scope: Scope, before: string): CompletionItem[] {
  if (before.trim() !== "") return [];
  return toItems(before === "" ? TOP_WORDS : scope.nearest("agent") ? AGENT_WORDS : [], Kind.Keyword);
}

/** The nodes that hold an offset, outermost first. */
function nodesAt({ module }: Unit, offset: number): Node[] {
  const path: Node[] = [];
  for (const statement of module.body) {
    walk(statement, (node) => {
      const holds = node.start <= offset && offset < node.end;
      if (holds) path.push(node);
      return holds;
    });
  }
  return path;
}

function scopeAt(unit: Unit, offset: number): Scope {
  const scopes = nodesAt(unit, offset).flatMap((node) => unit.names.scopes.get(node) ?? []);
  return scopes.at(-1) ?? unit.names.top;
}
