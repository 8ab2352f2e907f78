import { unsupported } from "../errors/exception.ts";
import { floorDiv } from "../operators/arithmetic.ts";
import { dayNames, firstOfYear, isoWeekOf, monthNames, toOrdinal, weekdayOf } from "./calendar.ts";
import { isoOffsetText } from "./iso.ts";
import type { Moment } from "./moments.ts";

/** Directives that stand for several others, in the C locale. */
export const compositeDirectives: Record<string, string> = {
  c: "%a %b %e %H:%M:%S %Y",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  T: "%H:%M:%S",
  R: "%H:%M",
  r: "%I:%M:%S %p",
  h: "%b",
  n: "\n",
  t: "\t",
};

/** As Python formats on Linux, in the C locale. `%-d` drops the padding and `%_d` pads with spaces. */
export function strftime(moment: Moment, pattern: string): string {
  return pattern.replace(/%([-_^0]?)(.)/gs, (whole, flag: string, letter: string) => {
    const composite = compositeDirectives[letter];
    const text = composite === undefined ? textField(moment, letter) : strftime(moment, composite);
    if (text !== undefined) return flag === "^" ? text.toUpperCase() : text;
    const field = numberField(moment, letter);
    if (field === undefined) return /[\dEO#]/.test(letter) ? unsupported(`the strftime modifier in ${whole}`) : whole;
    const usesSpaces = flag === "_" || (flag !== "0" && "ekl".includes(letter));
    return String(field[0]).padStart(flag === "-" ? 0 : field[1], usesSpaces ? " " : "0");
  });
}

function textField(moment: Moment, letter: string): string | undefined {
  if (letter === "a" || letter === "A")
    return dayNames[weekdayOf(toOrdinal(moment.day))]?.slice(0, letter === "a" ? 3 : 9);
  if (letter === "b" || letter === "B") return monthNames[moment.day.month - 1]?.slice(0, letter === "b" ? 3 : 9);
  if (letter === "p") return moment.clock.hour < 12 ? "AM" : "PM";
  if (letter === "P") return moment.clock.hour < 12 ? "am" : "pm";
  if (letter === "z") return isoOffsetText(moment.offset).replaceAll(":", "");
  if (letter === "Z") return moment.zoneName ?? "";
  return letter === "%" ? letter : undefined;
}

function numberField({ day, clock, wallMicros }: Moment, letter: string): [value: number, width: number] | undefined {
  const weekday = weekdayOf(toOrdinal(day));
  const daysBefore = toOrdinal(day) - firstOfYear(day.year);
  const [isoYear, isoWeek] = isoWeekOf(day);
  const fields: Record<string, [number, number]> = {
    Y: [day.year, 1],
    C: [Math.floor(day.year / 100), 1],
    y: [day.year % 100, 2],
    m: [day.month, 2],
    d: [day.day, 2],
    e: [day.day, 2],
    j: [daysBefore + 1, 3],
    H: [clock.hour, 2],
    k: [clock.hour, 2],
    I: [clock.hour % 12 || 12, 2],
    l: [clock.hour % 12 || 12, 2],
    M: [clock.minute, 2],
    S: [clock.second, 2],
    f: [clock.microsecond, 6],
    s: [Number(floorDiv(wallMicros, 1e6)), 1],
    u: [weekday + 1, 1],
    w: [(weekday + 1) % 7, 1],
    U: [Math.floor((daysBefore + 7 - ((weekday + 1) % 7)) / 7), 2],
    W: [Math.floor((daysBefore + 7 - weekday) / 7), 2],
    G: [isoYear, 1],
    g: [isoYear % 100, 2],
    V: [isoWeek, 2],
  };
  return fields[letter];
}
