// Dates are civil dates, written YYYY-MM-DD. A zone is always named, so nothing here depends on the host's.

const DAY = 86_400_000;

export interface Period {
  count: number;
  unit: "day" | "month" | "year";
}

export function isDate(text: string): boolean {
  const time = /^[1-9]\d{3}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
  return !Number.isNaN(time) && utcDate(time) === text;
}

function utcDate(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function dayBefore(date: string): string {
  return utcDate(Date.parse(date) - DAY);
}

/** The first instant of a date in a zone, or in UTC. Throws a RangeError for a zone that does not exist. */
export function startOf(date: string, zone: string | null): number {
  const midnight = Date.parse(date);
  if (zone === null) return midnight;
  // A search, since a change of clocks can skip midnight.
  let [before, within] = [midnight - DAY, midnight + DAY];
  while (within - before > 1000) {
    const middle = before + Math.floor((within - before) / 2000) * 1000;
    if (dateIn(middle, zone) < date) before = middle;
    else within = middle;
  }
  return within;
}

/** Making a format costs as much as using it hundreds of times. */
const formats = new Map<string, Intl.DateTimeFormat>();

export function dateIn(time: number, zone: string | null): string {
  if (zone === null) return utcDate(time);
  const format =
    formats.get(zone) ??
    new Intl.DateTimeFormat("en-US", { timeZone: zone, year: "numeric", month: "2-digit", day: "2-digit" });
  formats.set(zone, format);
  const [month, day, year] = format.format(time).split("/");
  return `${year?.padStart(4, "0")}-${month}-${day}`;
}

/** A month after 31 January is the last day of February. */
export function addPeriod(date: string, { count, unit }: Period): string {
  const start = new Date(Date.parse(date));
  if (unit === "day") return utcDate(start.getTime() + count * DAY);
  const [year, month] = [start.getUTCFullYear(), start.getUTCMonth() + (unit === "year" ? 12 * count : count)];
  return utcDate(Math.min(Date.UTC(year, month, start.getUTCDate()), Date.UTC(year, month + 1, 0)));
}

/** For comparing periods. */
export function daysIn({ count, unit }: Period): number {
  return count * { day: 1, month: 365.25 / 12, year: 365.25 }[unit];
}

/** A quick test that errs towards yes: no run of months is four days shorter than the average. */
export function mayHavePassed(period: Period, milliseconds: number): boolean {
  return milliseconds / DAY > 0.99 * daysIn(period) - 4;
}

export function spellPeriod({ count, unit }: Period): string {
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}
