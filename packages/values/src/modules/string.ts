import { toText } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import type { Value } from "../core/value.ts";
import { capitalize } from "../text/casing.ts";
import { str } from "../text/repr.ts";
import { splitText } from "../text/splitting.ts";

const lowercase = "abcdefghijklmnopqrstuvwxyz";
const letters = lowercase + lowercase.toUpperCase();
const digits = "0123456789";
const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const whitespace = " \t\n\r\v\f";

export const members: [string, Value][] = [
  ...Object.entries({
    ascii_lowercase: lowercase,
    ascii_uppercase: lowercase.toUpperCase(),
    ascii_letters: letters,
    digits,
    hexdigits: `${digits}abcdefABCDEF`,
    octdigits: digits.slice(0, 8),
    punctuation,
    whitespace,
    printable: digits + letters + punctuation + whitespace,
  }),
  ...defineFunctions({
    "capwords(s, sep?)": (text, separator = null) =>
      splitText(toText(text), separator, -1)
        .map(capitalize)
        .join(str(separator ?? " ")),
  }),
];
