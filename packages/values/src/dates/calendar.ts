import { fail } from "../errors/exception.ts";

// The proleptic Gregorian calendar. An ordinal counts days, with 1 for 0001-01-01.

export const SECONDS_PER_DAY = 86_400;
export const UNIX_EPOCH_ORDINAL = 719_163;
export const LAST_ORDINAL = 3_652_059;

export const monthNames = "January February March April May June July August September October November December".split(
  " ",
);
export const dayNames = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

export interface Day {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export interface Clock {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly microsecond: number;
}

export const MIDNIGHT: Clock = { hour: 0, minute: 0, second: 0, microsecond: 0 };

// Both count years from March, which puts the leap day last and makes every five months 153 days.

export function toOrdinal({ year, month, day }: Day): number {
  const months = month < 3 ? month + 9 : month - 3;
  return firstOfMarch(month < 3 ? year - 1 : year) + Math.floor((153 * months + 2) / 5) + day - 1;
}

export function fromOrdinal(ordinal: number): Day {
  const guess = Math.floor((ordinal + 307) / 365.2425);
  const year = firstOfMarch(guess) > ordinal ? guess - 1 : guess;
  const days = ordinal - firstOfMarch(year);
  const months = Math.floor((5 * days + 2) / 153);
  const day = days - Math.floor((153 * months + 2) / 5) + 1;
  return months < 10 ? { year, month: months + 3, day } : { year: year + 1, month: months - 9, day };
}

function firstOfMarch(year: number): number {
  return 365 * year + Math.floor(year / 4) - Math.floor(year / 100) + Math.floor(year / 400) - 305;
}

/** Monday is 0. */
export function weekdayOf(ordinal: number): number {
  return (ordinal + 6) % 7;
}

export function firstOfYear(year: number): number {
  return toOrdinal({ year, month: 1, day: 1 });
}

export function isoWeekOf(day: Day): [year: number, week: number, weekday: number] {
  const ordinal = toOrdinal(day);
  const thursday = ordinal - weekdayOf(ordinal) + 3;
  const { year } = fromOrdinal(thursday);
  return [year, Math.floor((thursday - firstOfYear(year)) / 7) + 1, weekdayOf(ordinal) + 1];
}

/** Undefined when there is no such week or weekday. */
export function fromIsoWeek(year: number, week: number, weekday: number): Day | undefined {
  const fourth = firstOfYear(year) + 3;
  const day = fromOrdinal(fourth - weekdayOf(fourth) + (week - 1) * 7 + weekday - 1);
  return isoWeekOf(day).join() === [year, week, weekday].join() ? day : undefined;
}

/** Why this is not a date, if it is not. */
export function faultOfDay({ year, month, day }: Day): string | undefined {
  if (year < 1 || year > 9999) return `year ${year} is out of range`;
  if (month < 1 || month > 12) return "month must be in 1..12";
  const exists = day >= 1 && (day <= 28 || fromOrdinal(toOrdinal({ year, month, day })).day === day);
  return exists ? undefined : "day is out of range for month";
}

export function checkDay(day: Day): Day {
  const fault = faultOfDay(day);
  return fault === undefined ? day : fail("ValueError", fault);
}

export function checkClock(clock: Clock): Clock {
  for (const [field, most] of [
    ["hour", 23],
    ["minute", 59],
    ["second", 59],
    ["microsecond", 999_999],
  ] as const) {
    if (clock[field] < 0 || clock[field] > most) fail("ValueError", `${field} must be in 0..${most}`);
  }
  return clock;
}

export function microsOfClock({ hour, minute, second, microsecond }: Clock): number {
  return ((hour * 60 + minute) * 60 + second) * 1e6 + microsecond;
}

export function clockOfMicros(micros: number): Clock {
  const seconds = Math.floor(micros / 1e6);
  return {
    hour: Math.floor(seconds / 3600),
    minute: Math.floor(seconds / 60) % 60,
    second: seconds % 60,
    microsecond: micros % 1e6,
  };
}

export function padded(number: number, width = 2): string {
  const text = `${number}`;
  return text.length >= width ? text : text.length === width - 1 ? `0${text}` : text.padStart(width, "0");
}
