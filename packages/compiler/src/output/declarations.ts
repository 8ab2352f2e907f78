import { type BasicType, type CheckedProgram, meaningOf, type Unit } from "@shio/boundary";
import type { Agent, Field, Parameter, TypeExpression } from "@shio/parser";
import { known, literal } from "../emit/context.ts";

/** What a host may pass for each type. */
const BASIC: Record<Exclude<BasicType, "list" | "dict">, string> = {
  str: "string",
  int: "number | bigint",
  float: "number",
  bool: "boolean",
  decimal: "string | number | bigint",
  date: "string",
  source: "SourceInput",
  any: "unknown",
};

/** The `.d.ts` of the module that `toEsModule` writes. */
export function toDeclarations({ entry }: CheckedProgram, runtime: string): string {
  const agents = agentsOf(entry);
  const members = agents.map(
    ({ name, parameters }) => `  ${name.id}: AgentFunction<${objectType(entry, parameters)}>;`,
  );
  return [
    `import type { AgentFunction, SourceInput } from ${literal(runtime)};`,
    "",
    "declare const program: {",
    ...members,
    "};",
    "",
    "export default program;",
    ...agents.flatMap(({ name }, index) => [
      `declare const agent${index}: (typeof program)[${literal(name.id)}];`,
      `export { agent${index} as ${name.id} };`,
    ]),
    "",
  ].join("\n");
}

/** A file's top-level agents; of two with one name, the later. */
export function agentsOf(unit: Unit): Agent[] {
  const agents = unit.module.body.filter((statement) => statement.kind === "Agent");
  return [...new Map(agents.map((agent) => [agent.name.id, agent])).values()];
}

function objectType(unit: Unit, slots: readonly (Field | Parameter)[]): string {
  const members = slots.map((slot) => {
    const isOptional = slot.default !== null || (slot.type?.kind === "Optional" && !("mode" in slot));
    return `${slot.name.id}${isOptional ? "?" : ""}: ${typeText(unit, slot.type)}`;
  });
  return members.length > 0 ? `{ ${members.join("; ")} }` : "Record<string, never>";
}

function typeText(unit: Unit, type: TypeExpression | null): string {
  if (!type) return "unknown";
  if (type.kind === "Choice") return type.options.map(literal).join(" | ");
  if (type.kind === "Optional") return `${typeText(unit, type.inner)} | null`;
  const meaning = known(meaningOf(unit, type));
  if (meaning.kind === "declared") return objectType(meaning.unit, meaning.declaration.fields);
  const item = typeText(unit, type.args.at(-1) ?? null);
  if (meaning.name === "list") return `ReadonlyArray<${item}>`;
  if (meaning.name !== "dict") return BASIC[meaning.name];
  return `Readonly<Record<string, ${item}>> | ReadonlyMap<${typeText(unit, type.args[0] ?? null)}, ${item}>`;
}
