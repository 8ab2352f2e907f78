import { toSize, toText } from "../../calls/arguments.ts";
import type { Keywords, Value } from "../../core/value.ts";
import { ExceptionType, exceptions, fail } from "../../errors/exception.ts";
import { truthy } from "../../operators/comparison.ts";
import { textLength } from "../../text/code-points.ts";

export const quotings = ["QUOTE_MINIMAL", "QUOTE_ALL", "QUOTE_NONNUMERIC", "QUOTE_NONE"] as const;

export const csvError = new ExceptionType("_csv.Error", [exceptions.Exception]);

export interface Dialect {
  readonly delimiter: string;
  readonly quotechar: string | undefined;
  readonly escapechar: string | undefined;
  readonly doublequote: boolean;
  readonly skipinitialspace: boolean;
  readonly strict: boolean;
  readonly lineterminator: string;
  readonly quoting: (typeof quotings)[number];
}

const excel = {
  delimiter: ",",
  quotechar: '"',
  escapechar: null,
  doublequote: true,
  skipinitialspace: false,
  strict: false,
  lineterminator: "\r\n",
  quoting: 0,
};

const dialects = new Map<Value, Record<string, Value>>([
  ["excel", excel],
  ["excel-tab", { ...excel, delimiter: "\t" }],
  ["unix", { ...excel, lineterminator: "\n", quoting: 1 }],
]);

export function toDialect(name: Value | undefined, options: Keywords): Dialect {
  const base = dialects.get(name ?? "excel");
  if (base === undefined) throw csvError.create("unknown dialect");
  for (const key of options.keys())
    if (!Object.hasOwn(excel, key)) fail("TypeError", `'${key}' is an invalid keyword argument for this function`);
  const option = (key: string): Value => (options.has(key) ? options.get(key) : base[key]) as Value;
  const character = (key: string): string => {
    const value = option(key);
    return typeof value === "string" && textLength(value) === 1
      ? value
      : fail("TypeError", `"${key}" must be a 1-character string`);
  };
  const quotechar = option("quotechar") === null ? undefined : character("quotechar");
  return {
    delimiter: character("delimiter"),
    quotechar,
    escapechar: option("escapechar") === null ? undefined : character("escapechar"),
    doublequote: truthy(option("doublequote")),
    skipinitialspace: truthy(option("skipinitialspace")),
    strict: truthy(option("strict")),
    lineterminator: toText(option("lineterminator"), '"lineterminator"'),
    quoting:
      quotechar === undefined
        ? "QUOTE_NONE"
        : (quotings[toSize(option("quoting"))] ?? fail("TypeError", 'bad "quoting" value')),
  };
}
