/** The kinds of argument that say whom or what a call is aimed at. */
export const SENSITIVE_KINDS = ["email", "url", "iban", "name"] as const;

export type Sensitive = (typeof SENSITIVE_KINDS)[number];

export type Kind = Sensitive | "text" | "str" | "int" | "float" | "bool" | "decimal" | "date";

/** What the gate is told of a tool. */
export interface ToolDeclaration {
  /** `opens` is a read that contacts an address which it is given. */
  effect: "reads" | "opens" | "acts";
  /** The kind of each parameter, or of its items. A tool that only reads need not list them. */
  parameters?: Readonly<Record<string, Kind>>;
  /** Whether its whole result can be relied on, or else the names of the fields that no outsider can write. */
  trusted?: boolean | readonly string[];
  /** The links in its text may be opened or passed on, exactly as written. */
  links?: boolean;
  /** Choosing among what exists is itself the decision, as in deleting a file, so a trusted tool's word is not enough. */
  onlyFromRequest?: boolean;
  /** For the model that plans. */
  description?: string;
}

/** For the planner: the tools that need a plan, each with what follows its name in the listing. */
export function toListing(tools: Iterable<readonly [string, ToolDeclaration]>): Map<string, string> {
  const entries = [...tools].filter(([, { effect }]) => effect !== "reads");
  return new Map(
    entries.map(([name, { parameters = {}, description }]) => [
      name,
      `(${Object.keys(parameters).join(", ")})${description ? `: ${description}` : ""}`,
    ]),
  );
}
