import { BuiltinType, byName } from "../../builtins/type.ts";
import { toInteger, toSize, toText } from "../../calls/arguments.ts";
import { defineFunctions } from "../../calls/function.ts";
import type { FunctionDefinitions } from "../../core/definitions.ts";
import { currentWorld } from "../../core/purity.ts";
import type { Value } from "../../core/value.ts";
import {
  checkDay,
  clockOfMicros,
  type Day,
  fromIsoWeek,
  fromOrdinal,
  LAST_ORDINAL,
  MIDNIGHT,
} from "../../dates/calendar.ts";
import { Duration, durationMethods, MICROS_PER_DAY, toRatio } from "../../dates/duration.ts";
import { readIsoDay } from "../../dates/iso.ts";
import { CLOCK_PARAMETERS, combineMoment, methodsOfMoments, toDay, toTimeOfDay } from "../../dates/methods.ts";
import { CivilDate, DateTime, type Moment, TimeOfDay } from "../../dates/moments.ts";
import { FixedZone, toZone } from "../../dates/zone.ts";
import { fail } from "../../errors/exception.ts";
import { Float, roundHalfEven } from "../../numbers/float.ts";
import { truncateToInt } from "../../numbers/int.ts";
import { typeLabel } from "../../operators/access.ts";
import { repr } from "../../text/repr.ts";
import { strptime } from "./strptime.ts";

const microsPerUnit = {
  days: MICROS_PER_DAY,
  seconds: 1_000_000n,
  microseconds: 1n,
  milliseconds: 1000n,
  minutes: 60_000_000n,
  hours: 3_600_000_000n,
  weeks: 7n * MICROS_PER_DAY,
};

const wholeMicros = Object.values(microsPerUnit).map(Number);

function toDuration(...amounts: (Value | undefined)[]): Duration {
  let total = 0;
  for (let at = 0; at < amounts.length; at++) {
    const amount = amounts[at];
    if (amount === undefined) continue;
    const micros = typeof amount === "number" ? amount * (wholeMicros[at] as number) : Number.NaN;
    total += micros;
    if (!Number.isSafeInteger(micros) || !Number.isSafeInteger(total)) return toExactDuration(amounts);
  }
  return Duration.of(total);
}

function toExactDuration(amounts: (Value | undefined)[]): Duration {
  let [numerator, denominator] = [0n, 1n];
  for (const [at, [unit, micros]] of Object.entries(microsPerUnit).entries()) {
    const amount = amounts[at];
    if (amount === undefined) continue;
    const [top, bottom] =
      toRatio(amount) ?? fail("TypeError", `unsupported type for timedelta ${unit} component: ${typeLabel(amount)}`);
    [numerator, denominator] = [numerator * bottom + top * micros * denominator, denominator * bottom];
  }
  return Duration.ofRatio(numerator, denominator);
}

function now(zone: Value = null): DateTime {
  return DateTime.atInstant(BigInt(Math.round(currentWorld().now() * 1000)), toZone(zone));
}

function fromTimestamp(timestamp: Value, zone: Value = null): DateTime {
  const seconds = timestamp instanceof Float ? timestamp.value : Number(toInteger(timestamp));
  const micros = BigInt(truncateToInt(seconds)) * 1_000_000n + BigInt(roundHalfEven((seconds % 1) * 1e6));
  if (seconds < -62_135_596_800 || seconds >= 253_402_300_800) fail("ValueError", "year is out of range");
  return DateTime.atInstant(micros, toZone(zone));
}

function isoReader(parse: (text: string) => Moment | undefined): FunctionDefinitions {
  return {
    "fromisoformat(text, /)": (text) => {
      if (typeof text !== "string") fail("TypeError", "fromisoformat: argument must be str");
      return parse(text) ?? fail("ValueError", `Invalid isoformat string: ${repr(text)}`);
    },
  };
}

function parseAnyIsoDate(text: string): CivilDate | undefined {
  const read = readIsoDay(text);
  return read?.rest === "" ? new CivilDate(checkDay(read.day)) : undefined;
}

/** The constructors that `date` and `datetime` share. */
function dayConstructors(make: (day: Day) => Moment): FunctionDefinitions {
  return {
    "fromordinal(ordinal, /)": (ordinal) =>
      toSize(ordinal) < 1
        ? fail("ValueError", "ordinal must be >= 1")
        : make(checkDay(fromOrdinal(Math.min(toSize(ordinal), 1e7)))),
    "fromisocalendar(year, week, day)": (year, week, day) =>
      make(
        checkDay(
          fromIsoWeek(toSize(year), toSize(week), toSize(day)) ??
            fail("ValueError", `Invalid week or day: ${week}, ${day}`),
        ),
      ),
  };
}

function combine(date: Value, time: Value, zone?: Value): DateTime {
  if (!(date instanceof CivilDate || date instanceof DateTime)) {
    fail("TypeError", `combine() argument 1 must be datetime.date, not ${typeLabel(date)}`);
  }
  if (!(time instanceof TimeOfDay))
    fail("TypeError", `combine() argument 2 must be datetime.time, not ${typeLabel(time)}`);
  return new DateTime(date.day, time.clock, zone === undefined ? time.zone : toZone(zone), time.fold);
}

function toFixedZone(offset: Value, name?: Value): FixedZone {
  if (!(offset instanceof Duration))
    fail("TypeError", `timezone() argument 1 must be datetime.timedelta, not ${typeLabel(offset)}`);
  return FixedZone.of(Number(offset.micros), name === undefined ? name : toText(name, "timezone() argument 2"));
}

const firstTime = new TimeOfDay(MIDNIGHT, null, 0);
const lastTime = new TimeOfDay(clockOfMicros(Number(MICROS_PER_DAY) - 1), null, 0);
const [firstDay, lastDay] = [fromOrdinal(1), fromOrdinal(LAST_ORDINAL)];

function bounds(min: Value, max: Value, resolution = 1n): [string, Value][] {
  return Object.entries({ min, max, resolution: Duration.of(resolution) });
}

const dateType = new BuiltinType("datetime.date", {
  construct: ["year, month, day", (year, month, day) => new CivilDate(toDay(year, month, day))],
  methods: methodsOfMoments().date,
  statics: [
    ...bounds(new CivilDate(firstDay), new CivilDate(lastDay), MICROS_PER_DAY),
    ...defineFunctions({
      ...isoReader(parseAnyIsoDate),
      ...dayConstructors((day) => new CivilDate(day)),
      "today()": () => new CivilDate(now().day),
      "fromtimestamp(timestamp, /)": (timestamp) => new CivilDate(fromTimestamp(timestamp).day),
    }),
  ],
});

const dateTimeType = new BuiltinType("datetime.datetime", {
  base: dateType,
  construct: [
    `year, month, day, ${CLOCK_PARAMETERS}`,
    (year, month, day, ...rest) => combineMoment(toDay(year, month, day), toTimeOfDay(firstTime, rest)),
  ],
  methods: methodsOfMoments().datetime,
  statics: [
    ...bounds(combineMoment(firstDay, firstTime), combineMoment(lastDay, lastTime)),
    ...defineFunctions({
      ...isoReader(DateTime.parse),
      ...dayConstructors((day) => combineMoment(day, firstTime)),
      "now(tz?)": now,
      "today()": now,
      "utcnow()": now,
      "fromtimestamp(timestamp, tz?)": fromTimestamp,
      "utcfromtimestamp(timestamp, /)": fromTimestamp,
      "combine(date, time, tzinfo?)": combine,
      "strptime(text, format, /)": (text, pattern) =>
        strptime(toText(text, "strptime() argument 1"), toText(pattern, "strptime() argument 2")),
    }),
  ],
});

export const zoneType = new BuiltinType("datetime.tzinfo");

export const members: [string, Value][] = [
  ["MINYEAR", 1],
  ["MAXYEAR", 9999],
  ["UTC", FixedZone.utc],
  ...byName(
    dateType,
    dateTimeType,
    zoneType,
    new BuiltinType("datetime.time", {
      construct: [CLOCK_PARAMETERS, (...args) => toTimeOfDay(firstTime, args)],
      methods: methodsOfMoments().time,
      statics: [...bounds(firstTime, lastTime), ...defineFunctions(isoReader(TimeOfDay.parse))],
    }),
    new BuiltinType("datetime.timedelta", {
      construct: [`${Object.keys(microsPerUnit).join("?, ")}?`, toDuration],
      methods: durationMethods,
      statics: bounds(toDuration(-999_999_999), toDuration(1_000_000_000, 0, -1)),
    }),
    new BuiltinType("datetime.timezone", {
      base: zoneType,
      construct: ["offset, name?", toFixedZone],
      statics: [["utc", FixedZone.utc]],
    }),
  ),
];
