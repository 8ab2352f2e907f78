import {
  type CheckedProgram,
  declarationOf,
  type Flow,
  isGlobal,
  soleBinding,
  toPath,
  type Unit,
  walk,
} from "@shio/boundary";
import type { Call, Tool } from "@shio/parser";
import { code, codes, type Text } from "../document/blocks.ts";

const BACK_ENDS = ["ollama", "openai_compat", "anthropic", "replay"];

/** Rows for what a program uses outside itself. */
interface Outside {
  models: Text[][];
  tables: Set<string>;
  lookups: Set<string>;
  actions: Text[][];
  tools: Text[][];
}

export function outsideOf({ units }: CheckedProgram, flow: Flow): Outside {
  const outside: Outside = { models: [], tables: new Set(), lookups: new Set(), actions: [], tools: [] };
  const actions = new Set(flow.actions.map(({ call }) => call));
  for (const unit of units) {
    for (const statement of unit.module.body) {
      walk(statement, (node) => {
        if (node.kind === "Tool") outside.tools.push(toolRow(unit, node));
        if (node.kind !== "Call") return;
        if (BACK_ENDS.some((name) => isGlobal(unit.names, node.callee, name)))
          outside.models.push(modelRow(unit, node));
        else if (isGlobal(unit.names, node.callee, "in_force")) outside.tables.add(firstArgument(unit, node));
        else if (!actions.has(node) && isHost(unit, node)) outside.lookups.add(unit.file.slice(node.callee));
      });
    }
  }
  for (const call of actions) {
    const ways = flow.actions.filter((action) => action.call === call);
    const fields = new Set(ways.flatMap((way) => way.fields.map(({ path }) => path)));
    const guards = ways[0]?.guards.filter((check) => ways.every((way) => way.guards.includes(check))) ?? [];
    const place = ways.map(({ unit }) => `${unit.file.path}:${unit.file.locate(call.start).line}`)[0] ?? "";
    const checks = codes(guards.map(({ name }) => name.id));
    if (ways.every(({ gated }) => gated)) checks.push(checks.length > 0 ? " and the gate" : "the gate");
    outside.actions.push([
      code(ways[0]?.name ?? ""),
      place,
      fields.size > 0 ? codes(fields) : "none",
      checks.length > 0 ? checks : "none",
    ]);
  }
  return outside;
}

function toolRow(unit: Unit, tool: Tool): Text[] {
  const { effect, parameters, trusted } = declarationOf(unit, tool);
  const kinds = Object.entries(parameters).map(([name, kind]) => `${name}: ${kind}`);
  return [code(tool.name.id), effect, kinds.join(", ") || "none", trusted ? "trusted" : "untrusted"];
}

function modelRow(unit: Unit, call: Call): Text[] {
  const provider = unit.file.slice(call.callee);
  // Its argument spells out a model's answers, which may be about people.
  if (provider === "replay") return [provider, "none", "saved answers, which are part of the program"];
  const pin = call.keywords.find(({ name }) => name === "digest" || name === "pinned");
  const how = pin?.name === "digest" ? ", checked against what is served" : ", as the provider promises";
  const pinned: Text = pin ? [code(unit.file.slice(pin.value)), how] : { strong: "not pinned" };
  return [provider, code(firstArgument(unit, call).slice(0, 60)), pinned];
}

function firstArgument(unit: Unit, { args: [first] }: Call): string {
  return first?.kind === "Constant" ? String(first.value) : first ? unit.file.slice(first) : "";
}

/** A function that is imported from the host or marked `lookup`, or a method that a check calls on an unannotated input. */
function isHost(unit: Unit, { callee }: Call): boolean {
  const root = toPath(callee)?.root;
  const reference = root && unit.names.references.get(root);
  const binding = soleBinding(reference?.variable);
  if (binding?.kind === "Import" || binding?.kind === "ImportFrom") return unit.imports.get(binding)?.kind === "host";
  if (binding?.kind === "Assign")
    return binding.value.kind === "Call" && isGlobal(unit.names, binding.value.callee, "lookup");
  const [first] = reference?.variable.bindings ?? [];
  const isInput =
    reference?.variable.scope?.kind === "agent" && first !== undefined && "mode" in first && first.type === null;
  return isInput && reference.scope.nearest("claim") !== null;
}
