import {
  type Clock,
  checkClock,
  checkDay,
  type Day,
  dayNames,
  firstOfYear,
  fromOrdinal,
  monthNames,
} from "../../dates/calendar.ts";
import { readIsoClock } from "../../dates/iso.ts";
import { DateTime } from "../../dates/moments.ts";
import { compositeDirectives } from "../../dates/strftime.ts";
import { FixedZone, type Zone } from "../../dates/zone.ts";
import { fail, unsupported } from "../../errors/exception.ts";
import { cached } from "../../formatting/cache.ts";
import { repr } from "../../text/repr.ts";

const abbreviated = (names: string[]): string => names.map((name) => name.slice(0, 3)).join("|");

const fieldPatterns: Record<string, string> = {
  Y: "\\d{4}",
  y: "\\d\\d",
  m: "1[0-2]|0[1-9]|[1-9]",
  d: "3[01]|[12]\\d|0[1-9]|[1-9]| [1-9]",
  j: "36[0-6]|3[0-5]\\d|[12]\\d\\d|0[1-9]\\d|00[1-9]|[1-9]\\d|0[1-9]|[1-9]",
  B: monthNames.join("|"),
  b: abbreviated(monthNames),
  A: dayNames.join("|"),
  a: abbreviated(dayNames),
  H: "2[0-3]|[01]\\d|\\d",
  I: "1[0-2]|0[1-9]|[1-9]",
  p: "am|pm",
  M: "[0-5]\\d|\\d",
  S: "6[01]|[0-5]\\d|\\d",
  f: "\\d{1,6}",
  z: "[+-]\\d\\d:?[0-5]\\d(?::?[0-5]\\d(?:\\.\\d{1,6})?)?|Z",
  Z: "utc|gmt",
};

type Fields = Record<string, string | undefined>;

export function strptime(text: string, pattern: string): DateTime {
  const found = cached(expressions, pattern, toExpression).exec(text);
  if (found === null) fail("ValueError", `time data ${repr(text)} does not match format ${repr(pattern)}`);
  if (found[0] !== text) fail("ValueError", `unconverted data remains: ${text.slice(found[0].length)}`);
  const fields: Fields = found.groups ?? {};
  return new DateTime(readDay(fields), readClock(fields), readZone(fields), 0);
}

const expressions = new Map<string, RegExp>();

function toExpression(pattern: string): RegExp {
  const seen = new Set<string>();
  const expanded = pattern.replace(/%(.)/gs, (whole, letter: string) =>
    "cxX".includes(letter) ? (compositeDirectives[letter] ?? "").replace("%e", "%d") : whole,
  );
  const source = expanded.replace(/%(.?)|\s+|\W/gs, (whole, letter: string | undefined) => {
    if (letter === undefined) return whole.trim() === "" ? "\\s+" : `\\${whole}`;
    if (letter === "%") return letter;
    if (letter === "") fail("ValueError", `stray % in format '${pattern}'`);
    if ("UWwuGV".includes(letter) || seen.has(letter))
      unsupported(`week directives or repeated ones in strptime (%${letter})`);
    seen.add(letter);
    return `(?<${letter}>${fieldPatterns[letter] ?? fail("ValueError", `'${letter}' is a bad directive in format '${pattern}'`)})`;
  });
  return new RegExp(`^${source}`, "i");
}

function readDay({ Y, y, m = "1", d = "1", j, B, b }: Fields): Day {
  const year = y === undefined ? Number(Y ?? 1900) : Number(y) + (Number(y) < 69 ? 2000 : 1900);
  if (j !== undefined) return checkDay(fromOrdinal(firstOfYear(year) + Number(j) - 1));
  const name = (B ?? b)?.toLowerCase();
  const month =
    name === undefined ? Number(m) : monthNames.findIndex((full) => full.toLowerCase().startsWith(name)) + 1;
  return checkDay({ year, month, day: Number(d) });
}

function readClock({ H = "0", I, p, M = "0", S = "0", f = "" }: Fields): Clock {
  const hour = I === undefined ? Number(H) : (Number(I) % 12) + (p?.toLowerCase() === "pm" ? 12 : 0);
  return checkClock({ hour, minute: Number(M), second: Number(S), microsecond: Number(f.padEnd(6, "0")) });
}

function readZone({ z, Z }: Fields): Zone | null {
  if (z === undefined) return null;
  const zone = readIsoClock(`00${z}`)?.zone ?? fail("ValueError", `Inconsistent use of : in ${z}`);
  return FixedZone.of(zone.offsetAtInstant(0), Z);
}
