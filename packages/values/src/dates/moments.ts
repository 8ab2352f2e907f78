import { toText } from "../calls/arguments.ts";
import type { MethodTable } from "../core/definitions.ts";
import { type HashKey, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import type { Json, Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { parseJson } from "../json/read.ts";
import { floorDiv, mod } from "../operators/arithmetic.ts";
import { holds, holdsOfGap } from "../operators/comparison.ts";
import {
  type Clock,
  checkClock,
  checkDay,
  clockOfMicros,
  type Day,
  faultOfDay,
  fromOrdinal,
  LAST_ORDINAL,
  MIDNIGHT,
  microsOfClock,
  toOrdinal,
  UNIX_EPOCH_ORDINAL,
} from "./calendar.ts";
import { Duration, MICROS_PER_DAY } from "./duration.ts";
import { isoClockText, isoDayText, isoOffsetText, readIsoClock, readIsoDay } from "./iso.ts";
import { methodsOfMoments } from "./methods.ts";
import { strftime } from "./strftime.ts";
import { FixedZone, NamedZone, type Zone } from "./zone.ts";

const FIRST_OF_1900: Day = { year: 1900, month: 1, day: 1 };

/** What a date, a time and a datetime share. Each lacks some of these fields, and holds a default there. */
export abstract class Moment extends ShioObject {
  constructor(
    readonly day: Day,
    readonly clock: Clock,
    readonly zone: Zone | null,
    readonly fold: number,
  ) {
    super();
  }

  abstract isoText(separator?: string, timespec?: string): string;

  override get qualifiedTypeName(): string {
    return `datetime.${this.typeName}`;
  }

  /** Microseconds since 1970, as the wall shows them. */
  get wallMicros(): bigint {
    return BigInt(toOrdinal(this.day) - UNIX_EPOCH_ORDINAL) * MICROS_PER_DAY + BigInt(microsOfClock(this.clock));
  }

  /** Microseconds since 1970, UTC. A naive moment counts as UTC. */
  get instant(): bigint {
    return this.wallMicros - BigInt(this.offset ?? 0);
  }

  /** Microseconds east of UTC; undefined when naive. */
  get offset(): number | undefined {
    return this.zone?.offsetAtWall(Number(floorDiv(this.wallMicros, 1e6)), this.fold);
  }

  get zoneName(): string | undefined {
    return this.offset === undefined ? undefined : this.zone?.abbreviation(Number(floorDiv(this.instant, 1e6)));
  }

  /** Microseconds from `other` to this; undefined when only one of the two is naive. */
  since(other: Moment): bigint | undefined {
    if (this.zone === other.zone) return this.wallMicros - other.wallMicros;
    return (this.offset === undefined) === (other.offset === undefined) ? this.instant - other.instant : undefined;
  }

  override str(): string {
    return this.isoText(" ");
  }

  override formatWith(spec: string): string {
    return strftime(this, spec);
  }

  override equals(other: Value): boolean {
    return other instanceof Moment && other.typeName === this.typeName && this.since(other) === 0n;
  }

  override hashKey(): HashKey {
    return `${this.typeName} ${this.offset === undefined} ${this.instant}`;
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    if (!(other instanceof Moment) || this instanceof TimeOfDay !== other instanceof TimeOfDay) return undefined;
    if (other.typeName !== this.typeName) fail("TypeError", "can't compare datetime.datetime to datetime.date");
    const gap = this.since(other) ?? fail("TypeError", `can't compare offset-naive and offset-aware ${this.typeName}s`);
    return holds(ordering, gap, 0);
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (this instanceof TimeOfDay || (operator !== "+" && (operator !== "-" || reflected))) return undefined;
    if (other instanceof Duration) return this.moved(other, operator === "+" ? 1 : -1);
    if (operator === "+" || !(other instanceof Moment) || other.typeName !== this.typeName) return undefined;
    return Duration.of(
      this.since(other) ?? fail("TypeError", "can't subtract offset-naive and offset-aware datetimes"),
    );
  }

  protected moved(by: Duration, direction: 1 | -1): Moment {
    return DateTime.atWall(this.wallMicros + (direction > 0 ? by.micros : -by.micros), this.zone);
  }

  override get isUniform(): boolean {
    return true;
  }

  override toHost(): unknown {
    return this.isoText();
  }

  override encode(): Json {
    const label = this.zone?.label;
    return {
      [`$${this.typeName}`]: this.isoText() + (label === undefined ? "" : `[${JSON.stringify(label).slice(1, -1)}]`),
    };
  }

  protected dayField(name: string): Value | undefined {
    return name === "year" || name === "month" || name === "day" ? this.day[name] : undefined;
  }

  protected clockField(name: string): Value | undefined {
    if (name === "hour" || name === "minute" || name === "second" || name === "microsecond") return this.clock[name];
    return name === "tzinfo" ? this.zone : name === "fold" ? this.fold : undefined;
  }

  protected clockArguments(): Value[] {
    const { hour, minute, second, microsecond } = this.clock;
    const named = [this.fold ? "fold=1" : "", this.zone ? `tzinfo=${this.zone.repr()}` : ""].filter(Boolean);
    const shown = [hour, minute, second, microsecond].slice(0, microsecond ? 4 : second ? 3 : 2);
    return [...shown, ...(this instanceof TimeOfDay ? named.reverse() : named)];
  }
}

/** `datetime.date` */
export class CivilDate extends Moment {
  constructor(day: Day) {
    super(day, MIDNIGHT, null, 0);
  }

  /** Reads `YYYY-MM-DD`. */
  static parse(text: string): CivilDate | undefined {
    const day = /^\d{4}-\d\d-\d\d$/.test(text) ? readIsoDay(text)?.day : undefined;
    return day && faultOfDay(day) === undefined ? new CivilDate(day) : undefined;
  }

  get typeName(): string {
    return "date";
  }

  isoText(): string {
    return isoDayText(this.day);
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    return other instanceof CivilDate ? holdsOfGap(ordering, this.daysSince(other)) : super.order(ordering, other);
  }

  override equals(other: Value): boolean {
    return other instanceof CivilDate && this.daysSince(other) === 0;
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    const isGap = operator === "-" && !reflected && other instanceof CivilDate;
    return isGap ? Duration.ofDays(this.daysSince(other)) : super.binary(operator, other, reflected);
  }

  protected override moved(by: Duration, direction: 1 | -1): Moment {
    return new CivilDate(dayAt(toOrdinal(this.day) + direction * by.days));
  }

  private daysSince(other: CivilDate): number {
    return toOrdinal(this.day) - toOrdinal(other.day);
  }

  override repr(): string {
    return `datetime.date(${this.day.year}, ${this.day.month}, ${this.day.day})`;
  }

  override attribute(name: string): Value | undefined {
    return this.dayField(name);
  }

  override methodTable(): MethodTable {
    return methodsOfMoments().date;
  }
}

/** `datetime.time` */
export class TimeOfDay extends Moment {
  constructor(clock: Clock, zone: Zone | null, fold: number) {
    super(FIRST_OF_1900, clock, zone, fold);
  }

  static parse(text: string): TimeOfDay | undefined {
    const read = readIsoClock(text.replace(/^T/, ""));
    return read && new TimeOfDay(checkClock(read.clock), read.zone, 0);
  }

  get typeName(): string {
    return "time";
  }

  override get offset(): number | undefined {
    return this.zone instanceof FixedZone ? this.zone.offset : undefined;
  }

  isoText(_separator?: string, timespec?: string): string {
    return isoClockText(this.clock, timespec) + isoOffsetText(this.offset);
  }

  override repr(): string {
    return `datetime.time(${this.clockArguments().join(", ")})`;
  }

  override attribute(name: string): Value | undefined {
    return this.clockField(name);
  }

  override methodTable(): MethodTable {
    return methodsOfMoments().time;
  }
}

/** `datetime.datetime` */
export class DateTime extends Moment {
  static parse(text: string): DateTime | undefined {
    const date = readIsoDay(text);
    const time = date?.rest ? readIsoClock(date.rest.replace(/^./su, "")) : { clock: MIDNIGHT, zone: null };
    return date && time && new DateTime(checkDay(date.day), checkClock(time.clock), time.zone, 0);
  }

  static atWall(micros: bigint, zone: Zone | null, fold = 0): DateTime {
    const day = dayAt(Number(floorDiv(micros, MICROS_PER_DAY)) + UNIX_EPOCH_ORDINAL);
    return new DateTime(day, clockOfMicros(Number(mod(micros, MICROS_PER_DAY))), zone, fold);
  }

  static atInstant(micros: bigint, zone: Zone | null): DateTime {
    const offset = zone?.offsetAtInstant(Number(floorDiv(micros, 1e6))) ?? 0;
    const first = DateTime.atWall(micros + BigInt(offset), zone);
    return (first.offset ?? 0) === offset ? first : new DateTime(first.day, first.clock, zone, 1);
  }

  get typeName(): string {
    return "datetime";
  }

  isoText(separator = "T", timespec?: string): string {
    return isoDayText(this.day) + separator + isoClockText(this.clock, timespec) + isoOffsetText(this.offset);
  }

  override repr(): string {
    return `datetime.datetime(${[this.day.year, this.day.month, this.day.day, ...this.clockArguments()].join(", ")})`;
  }

  override attribute(name: string): Value | undefined {
    return this.dayField(name) ?? this.clockField(name);
  }

  override methodTable(): MethodTable {
    return methodsOfMoments().datetime;
  }
}

function dayAt(ordinal: number): Day {
  return ordinal >= 1 && ordinal <= LAST_ORDINAL
    ? fromOrdinal(ordinal)
    : fail("OverflowError", "date value out of range");
}

/** The inverse of `encode` for a time or datetime: ISO 8601, then any zone's name in brackets. */
export function decodeMoment(kind: typeof DateTime | typeof TimeOfDay, text: string): Moment | undefined {
  const [, iso = "", label] = /^([^[]*)(?:\[(.*)\])?$/s.exec(text) ?? [];
  const plain = kind.parse(iso);
  if (plain === undefined || label === undefined) return plain;
  const name = toText(parseJson(`"${label}"`));
  const zone = name.startsWith("=") ? FixedZone.of(plain.offset ?? 0, name.slice(1)) : NamedZone.find(name);
  if (zone === undefined) return plain;
  if (plain instanceof TimeOfDay) return new TimeOfDay(plain.clock, zone, 0);
  // If the zone's rules have changed since, the recorded offset wins.
  return (
    [0, 1].map((fold) => new DateTime(plain.day, plain.clock, zone, fold)).find((it) => it.offset === plain.offset) ??
    plain
  );
}
