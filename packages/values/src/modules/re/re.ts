import { BuiltinType, byName } from "../../builtins/type.ts";
import { toSize, toText } from "../../calls/arguments.ts";
import { defineFunctions } from "../../calls/function.ts";
import { type FunctionDefinitions, type MethodDefinitions, splitHeading } from "../../core/definitions.ts";
import type { Value } from "../../core/value.ts";
import { fail, unsupported } from "../../errors/exception.ts";
import { cached } from "../../formatting/cache.ts";
import { Pattern, patternOperations } from "./pattern.ts";
import { patternError, regexFlags } from "./syntax.ts";

const KNOWN_FLAGS = Object.values(regexFlags).reduce<number>((all, bit) => all | bit, 0);

/** By source, then by flags. */
const compiled = new Map<string, Pattern[]>();

function compile(source: Value, flags: Value = 0): Pattern {
  const bits = toSize(flags);
  if (source instanceof Pattern)
    return bits === 0 ? source : fail("ValueError", "cannot process flags argument with a compiled pattern");
  if (typeof source !== "string") fail("TypeError", "first argument must be string or compiled pattern");
  if (bits & ~KNOWN_FLAGS) unsupported(`the regular expression flags ${bits}`);
  const variants = cached(compiled, source, () => []);
  variants[bits] ??= new Pattern(source, bits);
  return variants[bits];
}

/** Each method of a pattern is also a function, with the pattern first, the flags last and no `pos`. */
function asFunction([heading, operation]: [string, MethodDefinitions<Pattern>[string]]): [
  string,
  FunctionDefinitions[string],
] {
  const [name, signature] = splitHeading(heading);
  const parameters = signature.replace(", pos?, endpos?", "");
  const count = parameters.split(",").length;
  return [
    `${name}(pattern, ${parameters}, flags?)`,
    count === 1
      ? (source, text, flags) => operation(compile(source, flags), text)
      : (source, ...args) => operation(compile(source, args[count]), ...args.slice(0, count)),
  ];
}

export const members: [string, Value][] = [
  ...Object.entries(regexFlags),
  ...Object.entries({ I: 2, M: 8, S: 16, U: 32, X: 64, A: 256, NOFLAG: 0 }),
  ...byName(patternError, new BuiltinType("re.Pattern"), new BuiltinType("re.Match")),
  ...defineFunctions({
    ...Object.fromEntries(Object.entries(patternOperations).map(asFunction)),
    "compile(pattern, flags?)": compile,
    "escape(pattern)": (text) => toText(text, "escape() argument").replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, "\\$&"),
  }),
];
