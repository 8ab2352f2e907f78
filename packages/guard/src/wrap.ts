import type { Arguments } from "@shio/runtime";

/** A wrapped function always gives a promise. An AI SDK tool keeps its type. */
export type Wrapped<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : Tools[Name];
};

type Gated = (tool: string, args: unknown, perform: (args: Arguments) => unknown) => Promise<unknown>;

export function wrapTools<Tools extends Record<string, object>>(tools: Tools, gated: Gated): Wrapped<Tools> {
  const entries = Object.entries(tools).map(([name, tool]) => [name, wrapTool(name, tool, gated)]);
  return Object.fromEntries(entries);
}

function wrapTool(name: string, tool: object, gated: Gated): object {
  // A second argument would go unchecked, so the gate is shown the whole list, which it refuses.
  if (typeof tool === "function")
    return (...all: unknown[]) => gated(name, all.length > 1 ? all : all[0], (args) => tool(args));
  const execute = "execute" in tool ? tool.execute : undefined;
  if (typeof execute !== "function") {
    throw new TypeError(`the tool ${name} has no execute(), so it runs where the gate cannot stop it`);
  }
  return {
    ...tool,
    execute: (input: unknown, context: unknown) =>
      gated(name, input, (args) => lastOf(execute.call(tool, args, context))),
  };
}

/** A tool that streams ends with its result. */
async function lastOf(output: unknown): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (const part of output as AsyncIterable<unknown>) last = part; // It has the method.
  return last;
}
