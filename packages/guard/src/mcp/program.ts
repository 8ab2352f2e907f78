import { declarationOf } from "@shio/boundary";
import { CompileError, checkSources } from "@shio/loader";
import { type LoadOptions, load, sourcesAt } from "@shio/loader/node";
import { type Arguments, isMatch, type ToolDeclaration } from "@shio/runtime";
import { fromHost } from "@shio/values";
import { GateDenied } from "../errors.ts";

/** What a `.shio` file says of a server's tools. */
export interface McpProgram {
  /** By the server's names. */
  tools: Record<string, ToolDeclaration>;
  /** Asks the file's agent `review`, if it has one, and rejects unless that returns ALLOW. */
  review(tool: string, args: Arguments): Promise<void>;
}

export async function loadMcpProgram(file: string, options: LoadOptions): Promise<McpProgram> {
  const tools = toolsIn(file);
  const { review } = await load(file, options);
  return {
    tools,
    async review(tool, args) {
      const outcome = review ? await review({ tool, arguments: args }) : "ALLOW";
      if (
        isMatch(
          "ALLOW",
          fromHost(outcome, () => null),
        )
      )
        return;
      throw new GateDenied(tool, [
        `the review gave ${JSON.stringify(outcome, (_, item) => (typeof item === "bigint" ? `${item}` : item))}`,
      ]);
    },
  };
}

function toolsIn(file: string): McpProgram["tools"] {
  const { entry, diagnostics } = checkSources(sourcesAt(file));
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
  const tools = entry.module.body.filter((statement) => statement.kind === "Tool");
  const declared = new Map<string, unknown>();
  for (const tool of tools) {
    const { implementation: named } = tool;
    const name = named.kind === "Constant" && typeof named.value === "string" ? named.value : undefined;
    const place = `${file}:${entry.file.locate(tool.start).line}`;
    if (name === undefined) throw new Error(`${place}: after '=', give the server's name for the tool, in quotes`);
    if (declared.has(name)) throw new Error(`${place}: "${name}" is declared twice`);
    declared.set(name, declarationOf(entry, tool));
  }
  if (declared.size === 0)
    throw new Error(`${file} declares no tool, such as: tool send(to: email) acts = "send_mail"`);
  return Object.fromEntries(declared) as McpProgram["tools"]; // The checker has vetted the kinds.
}
