import { declarationOf } from "@shio/boundary";
import { CompileError, checkSources } from "@shio/loader";
import { type LoadOptions, load, sourcesAt } from "@shio/loader/node";
import type { TypeExpression } from "@shio/parser";
import { type Arguments, isMatch, type ToolDeclaration, wordsOf } from "@shio/runtime";
import { fromHost } from "@shio/values";
import { GateDenied } from "../errors.ts";

/** What a `.shio` file says of a server's tools. */
export interface McpProgram {
  /** By the server's names. */
  tools: Record<string, ToolDeclaration>;
  /** Asks the file's agent `review`, if it has one, and rejects unless that returns ALLOW. */
  review(tool: string, args: Arguments): Promise<void>;
}

interface Choice {
  parameter: string;
  options: readonly string[];
}

export async function loadMcpProgram(file: string, options: LoadOptions): Promise<McpProgram> {
  const { tools, choices } = toolsIn(file);
  const { review } = await load(file, options);
  return {
    tools,
    async review(tool, args) {
      checkChoices(tool, args, choices.get(tool) ?? []);
      const outcome = review ? await review({ tool, arguments: args }) : "ALLOW";
      if (isAllowing(outcome)) return;
      throw new GateDenied(tool, [`the review gave ${JSON.stringify(outcome, withoutBigints)}`]);
    },
  };
}

/** A review may repeat a call's arguments, so an "action" that says ALLOW must not outvote a "status" that does not. */
function isAllowing(outcome: unknown): boolean {
  const words = wordsOf(fromHost(outcome, () => null));
  return words.length > 0 && words.every((word) => typeof word === "string" && isMatch("ALLOW", word));
}

function withoutBigints(_key: string, item: unknown): unknown {
  return typeof item === "bigint" ? `${item}` : item;
}

/** In a program the parameter's type does this. Here the server gets the client's own line. */
function checkChoices(tool: string, args: Arguments, choices: readonly Choice[]): void {
  for (const { parameter, options } of choices) {
    const given = [args[parameter] ?? []].flat();
    if (given.every((value) => options.some((option) => option === value))) continue;
    throw new GateDenied(tool, [`${parameter} must be one of ${options.join(", ")}`]);
  }
}

function optionsOf(type: TypeExpression | null | undefined): string[] {
  if (!type) return [];
  return type.kind === "Choice" ? type.options : optionsOf(type.kind === "Named" ? type.args[0] : type.inner);
}

function toolsIn(file: string): { tools: McpProgram["tools"]; choices: Map<string, Choice[]> } {
  const { entry, diagnostics } = checkSources(sourcesAt(file));
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
  const tools = entry.module.body.filter((statement) => statement.kind === "Tool");
  const declared = new Map<string, unknown>();
  const choices = new Map<string, Choice[]>();
  for (const tool of tools) {
    const { implementation: named } = tool;
    const name = named.kind === "Constant" && typeof named.value === "string" ? named.value : undefined;
    const place = `${file}:${entry.file.locate(tool.start).line}`;
    if (name === undefined) throw new Error(`${place}: after '=', give the server's name for the tool, in quotes`);
    if (declared.has(name)) throw new Error(`${place}: "${name}" is declared twice`);
    declared.set(name, declarationOf(entry, tool));
    const typed = tool.parameters.map((each) => ({ parameter: each.name.id, options: optionsOf(each.type) }));
    choices.set(
      name,
      typed.filter(({ options }) => options.length > 0),
    );
  }
  if (declared.size === 0)
    throw new Error(`${file} declares no tool, such as: tool send(to: email) acts = "send_mail"`);
  return { tools: Object.fromEntries(declared) as McpProgram["tools"], choices }; // The checker has vetted the kinds.
}
