import type { Call, Expression, Parameter } from "@shio/parser";

/** The positional ones, then the keywords' values. An argument's index counts through both. */
export function argumentsOf({ args, keywords }: Call): Expression[] {
  return [...args, ...keywords.map(({ value }) => value)];
}

/** The parameters that may receive a call's argument. */
export function receivers(call: Call, index: number, parameters: readonly Parameter[]): readonly Parameter[] {
  const name = call.keywords[index - call.args.length]?.name;
  const positional = index < call.args.length && call.args.every((argument) => argument.kind !== "Starred");
  const exact = positional ? parameters[index] : parameters.find((parameter) => parameter.name.id === name);
  return exact?.mode === "either" ? [exact] : parameters;
}
