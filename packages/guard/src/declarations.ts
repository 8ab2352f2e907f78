import { PLAIN_KINDS } from "@shio/boundary";
import { SENSITIVE_KINDS, type ToolDeclaration } from "@shio/runtime";

const KINDS = [...SENSITIVE_KINDS, ...PLAIN_KINDS];
const KEYS = ["effect", "parameters", "trusted", "links", "onlyFromRequest", "description"];

/** A misspelt kind or key would quietly check less, so it is an error even where no compiler looks. */
export function parseDeclarations(tools: Readonly<Record<string, ToolDeclaration>>): Map<string, ToolDeclaration> {
  const declarations = new Map(Object.entries(structuredClone(tools)));
  for (const [name, declaration] of declarations) {
    const fault = faultOf(declaration);
    if (fault) throw new TypeError(`the tool ${name} ${fault}`);
  }
  return declarations;
}

/** A misspelt name would deny every call of its tool. */
export function parsePlan(plan: readonly string[], declarations: ReadonlyMap<string, ToolDeclaration>): string[] {
  if (!Array.isArray(plan)) throw new TypeError("a plan is a list of the tools' names");
  const unknown = plan.find((name) => !declarations.has(name));
  if (unknown !== undefined) throw new TypeError(`the plan names ${unknown}, which is not a declared tool`);
  return [...plan];
}

function faultOf(declaration: ToolDeclaration): string | undefined {
  const { effect, parameters = {}, trusted = false, links = false, onlyFromRequest = false } = declaration;
  const stray = Object.keys(declaration).find((key) => !KEYS.includes(key));
  const [parameter, kind] = Object.entries(parameters).find(([, each]) => !KINDS.includes(each)) ?? [];
  if (stray) return `has no setting '${stray}'; there are ${KEYS.join(", ")}`;
  if (!["reads", "opens", "acts"].includes(effect)) return 'needs an effect: "reads", "opens" or "acts"';
  if (parameter) return `gives '${parameter}' the kind '${kind}'; the kinds are ${KINDS.join(", ")}`;
  if (typeof trusted !== "boolean" && !Array.isArray(trusted)) return "needs true, false or field names for 'trusted'";
  if (typeof links !== "boolean" || typeof onlyFromRequest !== "boolean")
    return "needs true or false for 'links' and 'onlyFromRequest'";
  return effect === "acts" && (trusted === true || links)
    ? "acts, so only named fields of its result can be trusted, such as a new id"
    : undefined;
}
