import { ShioSet } from "../../collections/set.ts";
import { monthNames } from "../../dates/calendar.ts";
import { CivilDate } from "../../dates/moments.ts";
import { toArray } from "../../iteration/iterator.ts";
import { str } from "../../text/repr.ts";
import type { Finder, Item } from "./labels.ts";
import type { Passage } from "./passage.ts";

export const dateOrders = ["DMY", "MDY", "YMD"] as const;

export type DateOrder = (typeof dateOrders)[number];

/** A date as written, with each day that it could mean. */
export interface WrittenDate {
  readonly text: string;
  readonly start: number;
  readonly meanings: CivilDate[];
}

const MONTH = `(?<month>${monthNames.map((name) => `${name}|${name.slice(0, 3)}`).join("|")}|Sept)\\.?`;
const DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
const YEAR = "(?<year>\\d{4})";
const GAP = "[\\s,/-]{0,4}";

/** `INV-2026-10-16` is an id, but `Date-16/10/2026` is a date. */
const NUMERIC = /(?=\d)(?<!\d[./-]?|[A-Za-z][-_]?(?=\d+-))(\d{4}|\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d?)(?!\d|\2\d)/g;
const worded = [
  `${DAY}(?:\\s+day)?(?:\\s+of)?${GAP}${MONTH}${GAP}${YEAR}`,
  `${DAY}-${MONTH}-(?<year>\\d\\d)`,
  `${MONTH}${GAP}${DAY}(?!\\d)${GAP}${YEAR}`,
  `${YEAR}[/-]${MONTH}[/-]${DAY}`,
].map((form) => new RegExp(`(?<![\\p{L}\\d])${form}(?!\\d)`, "giu"));

const ANY_MONTH = new RegExp(MONTH, "i");
/** Longer than any date. */
const REACH = 40;

/** Every date written in a text, in order. */
export function findDates(text: string, order: DateOrder | undefined): WrittenDate[] {
  const numeric = [...text.matchAll(NUMERIC)].map((found) => ({ found, meanings: numericMeanings(found, order) }));
  const spelled = worded
    .flatMap((form) => [...text.matchAll(form)])
    .map((found) => ({ found, meanings: wordedMeaning(found.groups ?? {}) }));
  return [...numeric, ...spelled]
    .sort((a, b) => a.found.index - b.found.index)
    .map(({ found, meanings }) => ({ text: found[0], start: found.index, meanings }));
}

export function dateFinder(order: DateOrder | undefined): Finder<WrittenDate & Item> {
  const find = ({ text }: Passage): (WrittenDate & Item)[] =>
    findDates(text, order)
      .filter(({ meanings }) => meanings.length > 0)
      .map((date) => ({ ...date, key: date.meanings.map((day) => str(day)).join() }));
  return { name: `dates ${order}`, find };
}

/** Whether the digits at this place are the day or the year of a date such as `12 April 2027`. */
export function isInWordedDate(text: string, at: number): boolean {
  const from = Math.max(0, at - REACH);
  const around = text.slice(from, at + REACH);
  if (!ANY_MONTH.test(around)) return false;
  const covers = ({ start, text, meanings }: WrittenDate): boolean =>
    meanings.length > 0 && from + start <= at && at < from + start + text.length;
  return findDates(around, undefined).some(covers);
}

/** The dates of a passage that could mean this day. */
export function datesMeaning(day: CivilDate, source: Passage, order: DateOrder | undefined): WrittenDate[] {
  const byOrder = source.view(calendars);
  const calendar = byOrder.get(order) ?? byDay(findDates(source.text, order));
  byOrder.set(order, calendar);
  return calendar.get(str(day)) ?? [];
}

function calendars(): Map<DateOrder | undefined, Map<string, WrittenDate[]>> {
  return new Map();
}

/** A spelling is kept once, however often it is written. */
function byDay(dates: readonly WrittenDate[]): Map<string, WrittenDate[]> {
  const calendar = new Map<string, WrittenDate[]>();
  for (const date of new Map(dates.map((date) => [date.text, date])).values()) {
    for (const day of date.meanings.map((meaning) => str(meaning))) {
      const sameDay = calendar.get(day) ?? [];
      sameDay.push(date);
      calendar.set(day, sameDay);
    }
  }
  return calendar;
}

function numericMeanings(
  [, first = "", , second = "", third = ""]: RegExpExecArray,
  order: DateOrder | undefined,
): CivilDate[] {
  const byOrder = {
    DMY: toDates(third, second, first),
    MDY: toDates(third, first, second),
    YMD: toDates(first, second, third),
  };
  if (first.length === 4) return byOrder.YMD;
  if (order !== undefined) return byOrder[order];
  // The set drops a second reading that is the same day, as in 05/05/2026.
  return toArray(ShioSet.from([...byOrder.DMY, ...byOrder.MDY, ...byOrder.YMD])) as CivilDate[];
}

function wordedMeaning({ year = "", month = "", day = "" }: Record<string, string>): CivilDate[] {
  const number = monthNames.findIndex((name) => name.toLowerCase().startsWith(month.toLowerCase())) + 1;
  return toDates(year, String(number), day);
}

/** One date, or none if there is no such day. A two-digit year is from 1969 to 2068. */
function toDates(year: string, month: string, day: string): CivilDate[] {
  const century = year.length === 2 ? (Number(year) < 69 ? "20" : "19") : "";
  const date = CivilDate.parse(`${century}${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`);
  return date ? [date] : [];
}
