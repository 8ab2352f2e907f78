import { toSize, toText } from "../calls/arguments.ts";
import { NamedTuple } from "../collections/sequences.ts";
import { defineMethods, type MethodDefinitions, type MethodTable } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { Float } from "../numbers/float.ts";
import { divideToDouble } from "../numbers/int.ts";
import { textLength } from "../text/code-points.ts";
import { checkClock, checkDay, type Day, isoWeekOf, padded, toOrdinal, weekdayOf } from "./calendar.ts";
import { Duration } from "./duration.ts";
import { CivilDate, DateTime, type Moment, TimeOfDay } from "./moments.ts";
import { strftime } from "./strftime.ts";
import { FixedZone, toZone } from "./zone.ts";

export function toDay(year: Value, month: Value, day: Value): Day {
  return checkDay({ year: toSize(year), month: toSize(month), day: toSize(day) });
}

/** The arguments `hour, minute, second, microsecond, tzinfo, fold`, with those left out taken from `base`. */
export function toTimeOfDay(base: Moment, args: (Value | undefined)[]): TimeOfDay {
  const { clock } = base;
  const [
    hour = clock.hour,
    minute = clock.minute,
    second = clock.second,
    micro = clock.microsecond,
    zone = base.zone,
    fold = base.fold,
  ] = args;
  const changed = checkClock({
    hour: toSize(hour),
    minute: toSize(minute),
    second: toSize(second),
    microsecond: toSize(micro),
  });
  if (toSize(fold) !== 0 && toSize(fold) !== 1) fail("ValueError", "fold must be either 0 or 1");
  return new TimeOfDay(changed, toZone(zone), toSize(fold));
}

export function combineMoment(day: Day, time: Moment): DateTime {
  return new DateTime(day, time.clock, time.zone, time.fold);
}

export const CLOCK_PARAMETERS = "hour?, minute?, second?, microsecond?, tzinfo?, *, fold?";

function replacedDay(
  { day: old }: Moment,
  year: Value = old.year,
  month: Value = old.month,
  day: Value = old.day,
): Day {
  return toDay(year, month, day);
}

const dayMethods: MethodDefinitions<Moment> = {
  "weekday()": (self) => weekdayOf(toOrdinal(self.day)),
  "isoweekday()": (self) => weekdayOf(toOrdinal(self.day)) + 1,
  "toordinal()": (self) => toOrdinal(self.day),
  "isocalendar()": (self) =>
    new NamedTuple("datetime.IsoCalendarDate", ["year", "week", "weekday"], isoWeekOf(self.day)),
  "ctime()": (self) => strftime(self, "%a %b %e %X ") + padded(self.day.year, 4),
};

const zoneMethods: MethodDefinitions<Moment> = {
  "utcoffset()": ({ offset }) => (offset === undefined ? null : Duration.of(BigInt(offset))),
  "tzname()": (self) => self.zoneName ?? null,
};

let tables: Record<"date" | "time" | "datetime", MethodTable> | undefined;

export function methodsOfMoments(): Record<"date" | "time" | "datetime", MethodTable> {
  tables ??= defineTables(
    defineMethods<Moment>({
      "strftime(format)": (self, pattern) => strftime(self, toText(pattern, "strftime() argument 1")),
    }),
  );
  return tables;
}

function defineTables(shared: MethodTable): Record<"date" | "time" | "datetime", MethodTable> {
  const date: MethodDefinitions<Moment> = {
    "isoformat()": (self) => self.isoText(),
    "replace(year?, month?, day?)": (self, ...args) => new CivilDate(replacedDay(self, ...args)),
  };
  const time: MethodDefinitions<Moment> = {
    "isoformat(timespec?)": (self, timespec = "auto") => self.isoText("", toText(timespec)),
    [`replace(${CLOCK_PARAMETERS})`]: (self, ...args) => toTimeOfDay(self, args),
  };
  const datetime: MethodDefinitions<Moment> = {
    "isoformat(sep?, timespec?)": (self, separator = "T", timespec = "auto") => {
      if (textLength(toText(separator)) !== 1)
        fail("TypeError", "isoformat() argument 1 must be a unicode character, not str");
      return self.isoText(toText(separator), toText(timespec));
    },
    [`replace(year?, month?, day?, ${CLOCK_PARAMETERS})`]: (self, year, month, day, ...rest) =>
      combineMoment(replacedDay(self, year, month, day), toTimeOfDay(self, rest)),
    "date()": (self) => new CivilDate(self.day),
    "time()": (self) => new TimeOfDay(self.clock, null, self.fold),
    "timetz()": (self) => new TimeOfDay(self.clock, self.zone, self.fold),
    "timestamp()": (self) => new Float(divideToDouble(self.instant, 1_000_000n)),
    "astimezone(tz?)": (self, zone = null) =>
      zone !== null && zone === self.zone
        ? self
        : DateTime.atInstant(self.instant, toZone(zone) ?? FixedZone.of(0, "UTC")),
  };
  return {
    date: defineMethods({ ...dayMethods, ...date }, shared),
    time: defineMethods({ ...zoneMethods, ...time }, shared),
    datetime: defineMethods({ ...dayMethods, ...zoneMethods, ...datetime }, shared),
  };
}
