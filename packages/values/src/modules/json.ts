import { byName } from "../builtins/type.ts";
import { toText } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import { withCallbacks } from "../calls/restart.ts";
import { Dict } from "../collections/dict.ts";
import { List, Tuple } from "../collections/sequences.ts";
import type { Task } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { unpack } from "../iteration/iterator.ts";
import { type JsonHooks, jsonDecodeError, parseJson } from "../json/read.ts";
import { writeJson } from "../json/write.ts";
import { intToText } from "../numbers/int.ts";
import { typeLabel, typeName } from "../operators/access.ts";
import { repeatCount } from "../operators/arithmetic.ts";
import { truthy } from "../operators/comparison.ts";
import { repeatText } from "../text/code-points.ts";

function loads(
  text: Value,
  objectHook: Value = null,
  pairsHook: Value = null,
  float: Value = null,
  int: Value = null,
  constant: Value = null,
  strict: Value = true,
): Value | Task {
  if (typeof text !== "string")
    fail("TypeError", `the JSON object must be str, bytes or bytearray, not ${typeName(text)}`);
  return withCallbacks((callBack) => {
    const hook = (callee: Value): JsonHooks["float"] =>
      callee === null ? undefined : (digits) => callBack(callee, digits);
    const object = (entries: [string, Value][]): Value =>
      pairsHook === null
        ? callBack(objectHook, Dict.from(entries))
        : callBack(pairsHook, new List(entries.map((entry) => new Tuple(entry))));
    return parseJson(text, {
      float: hook(float),
      int: hook(int),
      constant: hook(constant),
      object: pairsHook === null && objectHook === null ? undefined : object,
      strict: truthy(strict),
    });
  });
}

function dumps(
  value: Value,
  indent: Value = null,
  separators: Value = null,
  sortKeys: Value = false,
  asciiOnly: Value = true,
  fallback: Value = null,
  allowNan: Value = true,
  skipKeys: Value = false,
): Value | Task {
  const [between = null, afterKey = null] =
    separators === null ? [indent === null ? ", " : ",", ": "] : unpack(separators, 2);
  return withCallbacks((callBack) =>
    writeJson(value, {
      indent: indent === null ? undefined : typeof indent === "string" ? indent : repeatText(" ", repeatCount(indent)),
      itemSeparator: toText(between),
      keySeparator: toText(afterKey),
      asciiOnly: truthy(asciiOnly),
      sortKeys: truthy(sortKeys),
      longInt: intToText,
      nonFinite: (name) =>
        truthy(allowNan) ? name : fail("ValueError", "Out of range float values are not JSON compliant"),
      replace: (other) =>
        fallback === null
          ? fail("TypeError", `Object of type ${other.typeName} is not JSON serializable`)
          : callBack(fallback, other),
      replaceKey: (key) =>
        truthy(skipKeys)
          ? undefined
          : fail("TypeError", `keys must be str, int, float, bool or None, not ${typeLabel(key)}`),
    }),
  );
}

export const members = [
  ...byName(jsonDecodeError()),
  ...defineFunctions({
    "loads(s, *, object_hook?, object_pairs_hook?, parse_float?, parse_int?, parse_constant?, strict?)": loads,
    "dumps(obj, *, indent?, separators?, sort_keys?, ensure_ascii?, default?, allow_nan?, skipkeys?)": dumps,
  }),
];
