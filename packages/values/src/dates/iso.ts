import { fail } from "../errors/exception.ts";
import { type Clock, clockOfMicros, type Day, fromIsoWeek, MIDNIGHT, microsOfClock, padded } from "./calendar.ts";
import { FixedZone, type Zone } from "./zone.ts";

export function isoDayText({ year, month, day }: Day): string {
  return `${padded(year, 4)}-${padded(month)}-${padded(day)}`;
}

const lengthOfTimespec = new Map(
  Object.entries({ hours: 2, minutes: 5, seconds: 8, milliseconds: 12, microseconds: 15 }),
);

export function isoClockText({ hour, minute, second, microsecond }: Clock, timespec = "auto"): string {
  const size = timespec === "auto" ? (microsecond === 0 ? 8 : 15) : lengthOfTimespec.get(timespec);
  const full = `${padded(hour)}:${padded(minute)}:${padded(second)}.${padded(microsecond, 6)}`;
  return full.slice(0, size ?? fail("ValueError", "Unknown timespec value"));
}

/** `+05:30`, from microseconds; "" for none. */
export function isoOffsetText(offset: number | undefined): string {
  if (offset === undefined) return "";
  return (
    (offset < 0 ? "-" : "+") + isoClockText(clockOfMicros(Math.abs(offset)), offset % 60e6 === 0 ? "minutes" : "auto")
  );
}

/** Reads the date that `text` starts with, in any ISO 8601 form. It may be out of range. */
export function readIsoDay(text: string): { day: Day; rest: string } | undefined {
  const parts = /^(\d{4})(-?)(?:(\d\d)\2(\d\d)|W(\d\d)(?:\2(\d))?)/.exec(text);
  if (parts === null) return undefined;
  const [whole, year, , month, date, week, weekday = 1] = parts;
  const day =
    week === undefined
      ? { year: Number(year), month: Number(month), day: Number(date) }
      : fromIsoWeek(Number(year), Number(week), Number(weekday));
  return day && { day, rest: text.slice(whole.length) };
}

/** Reads a time of day and its offset from UTC. It may be out of range. */
export function readIsoClock(text: string): { clock: Clock; zone: Zone | null } | undefined {
  const at = text.search(/[Z+-]|$/);
  const clock = readBareClock(text.slice(0, at));
  if (at === text.length) return clock && { clock, zone: null };
  const offset = text[at] !== "Z" ? readBareClock(text.slice(at + 1)) : at + 1 === text.length ? MIDNIGHT : undefined;
  return clock && offset && { clock, zone: FixedZone.of(microsOfClock(offset) * (text[at] === "-" ? -1 : 1)) };
}

function readBareClock(text: string): Clock | undefined {
  const parts = /^(\d\d)(?:(:?)(\d\d)(?:\2(\d\d))?)?(?:[.,](\d+))?$/.exec(text);
  if (parts === null) return undefined;
  const [, hour, , minute = 0, second = 0, fraction = ""] = parts;
  const microsecond = Number(fraction.slice(0, 6).padEnd(6, "0"));
  return { hour: Number(hour), minute: Number(minute), second: Number(second), microsecond };
}
