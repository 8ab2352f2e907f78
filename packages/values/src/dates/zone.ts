import { callMethod } from "../calls/call.ts";
import { defineMethods, type MethodDefinitions, type MethodTable } from "../core/definitions.ts";
import { type HashKey, ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail, unsupported } from "../errors/exception.ts";
import { typeLabel } from "../operators/access.ts";
import { repr } from "../text/repr.ts";
import { MIDNIGHT, SECONDS_PER_DAY } from "./calendar.ts";
import { Duration } from "./duration.ts";
import { isoOffsetText } from "./iso.ts";
import { DateTime, TimeOfDay } from "./moments.ts";

/** A `tzinfo`. Times are seconds since 1970, and offsets are microseconds east of UTC. */
export abstract class Zone extends ShioObject {
  abstract offsetAtInstant(seconds: number): number;

  /** For a time on the wall. Where the clocks changed, `fold` 0 takes the offset before the change and 1 that after. */
  abstract offsetAtWall(seconds: number, fold: number): number;

  abstract abbreviation(instant: number): string;

  /** What must be recorded, besides the offset, to get this zone back. */
  abstract get label(): string | undefined;

  override methodTable(): MethodTable {
    return zoneMethods;
  }

  override toHost(): unknown {
    return this.str();
  }
}

/** `datetime.timezone` */
export class FixedZone extends Zone {
  static readonly utc = new FixedZone(0, undefined);

  private constructor(
    readonly offset: number,
    private readonly name: string | undefined,
  ) {
    super();
  }

  static of(offset: number, name?: string): FixedZone {
    if (Math.abs(offset) >= SECONDS_PER_DAY * 1e6) {
      const bounds = "strictly between -timedelta(hours=24) and timedelta(hours=24)";
      fail("ValueError", `offset must be a timedelta ${bounds}, not ${Duration.of(BigInt(offset)).repr()}.`);
    }
    return offset === 0 && name === undefined ? FixedZone.utc : new FixedZone(offset + 0, name);
  }

  get typeName(): string {
    return "timezone";
  }

  override get qualifiedTypeName(): string {
    return "datetime.timezone";
  }

  get label(): string | undefined {
    return this.name === undefined ? undefined : `=${this.name}`;
  }

  offsetAtInstant(): number {
    return this.offset;
  }

  offsetAtWall(): number {
    return this.offset;
  }

  abbreviation(): string {
    return this.name ?? `UTC${this.offset === 0 ? "" : isoOffsetText(this.offset)}`;
  }

  override str(): string {
    return this.abbreviation();
  }

  override repr(): string {
    if (this === FixedZone.utc) return "datetime.timezone.utc";
    return `datetime.timezone(${Duration.of(BigInt(this.offset)).repr()}${this.name === undefined ? "" : `, ${repr(this.name)}`})`;
  }

  override equals(other: Value): boolean {
    return other instanceof FixedZone && other.offset === this.offset;
  }

  override hashKey(): HashKey {
    return `timezone ${this.offset}`;
  }
}

/** The abbreviations on which `Intl`, in some English locale, agrees with the time zone database. */
const SHARED_ABBREVIATIONS = /^(UTC|GMT|BST|IST|JST|HKT|SAST|HST|[ECMP][SD]T|AK[SD]T|[WCE]ES?T|A[ECW][SD]T|NZ[SD]T)$/;

/** `zoneinfo.ZoneInfo`, on the engine's own time zone data. */
export class NamedZone extends Zone {
  private static readonly known = new Map<string, NamedZone>();

  private constructor(
    readonly label: string,
    private readonly formatter: Intl.DateTimeFormat,
  ) {
    super();
  }

  /** Undefined when there is no such zone. */
  static find(key: string): NamedZone | undefined {
    let zone = NamedZone.known.get(key);
    try {
      zone ??= new NamedZone(key, new Intl.DateTimeFormat("en-US", { timeZone: key, timeZoneName: "longOffset" }));
    } catch (thrown) {
      if (thrown instanceof RangeError && /zone/i.test(thrown.message)) return undefined;
      throw thrown;
    }
    // `Intl` also takes any letter case, offsets, and old aliases such as "BST" for Dhaka. Python takes none of these.
    const { timeZone } = zone.formatter.resolvedOptions();
    const isMiscased = timeZone !== key && timeZone.toLowerCase() === key.toLowerCase();
    const isAlias = /^[A-Z]{2}T$/.test(key) && !/^(GMT|UCT|[EMH]ST|[CEMW]ET)$/.test(key);
    if (isMiscased || isAlias || !/^[A-Z]/.test(key)) return undefined;
    NamedZone.known.set(key, zone);
    return zone;
  }

  get typeName(): string {
    return "ZoneInfo";
  }

  override get qualifiedTypeName(): string {
    return "zoneinfo.ZoneInfo";
  }

  offsetAtInstant(seconds: number): number {
    const [, sign, hours = 0, minutes = 0, rest = 0] =
      /GMT([+−-])(\d+):(\d+)(?::(\d+))?/.exec(this.formatter.format(seconds * 1000)) ?? [];
    return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(rest)) * (sign === "+" ? 1e6 : -1e6) + 0;
  }

  offsetAtWall(seconds: number, fold: number): number {
    const before = this.offsetAtInstant(seconds - SECONDS_PER_DAY);
    const after = this.offsetAtInstant(seconds + SECONDS_PER_DAY);
    const candidates = fold === 0 ? [before, after] : [after, before];
    if (before === after) return before;
    return (
      candidates.find((offset) => this.offsetAtInstant(seconds - offset / 1e6) === offset) ??
      (fold === 0 ? before : after)
    );
  }

  abbreviation(instant: number): string {
    for (const locale of ["en-US", "en-GB", "en-IN", "en-AU", "en-ZA", "en-HK", "ja-JP"]) {
      const parts = new Intl.DateTimeFormat(locale, { timeZone: this.label, timeZoneName: "short" }).formatToParts(
        instant * 1000,
      );
      const name = parts.find((part) => part.type === "timeZoneName")?.value ?? "";
      if (SHARED_ABBREVIATIONS.test(name)) return name;
    }
    unsupported(`the abbreviation of the time zone ${this.label}; use %z`);
  }

  override str(): string {
    return this.label;
  }

  override repr(): string {
    return `zoneinfo.ZoneInfo(key=${repr(this.label)})`;
  }

  override attribute(name: string): Value | undefined {
    return name === "key" ? this.label : undefined;
  }
}

export function toZone(value: Value): Zone | null {
  if (value === null || value instanceof Zone) return value;
  fail("TypeError", `tzinfo argument must be None or of a tzinfo subclass, not type '${typeLabel(value)}'`);
}

/** A zone's method is that of the given datetime, moved into the zone. */
function asked(name: string): MethodDefinitions<Zone>[string] {
  return (zone, moment) => {
    if (moment === null) return callMethod(new TimeOfDay(MIDNIGHT, zone, 0), name, []);
    if (moment instanceof DateTime)
      return callMethod(new DateTime(moment.day, moment.clock, zone, moment.fold), name, []);
    fail("TypeError", `${name}(dt) argument must be a datetime instance or None, not ${typeLabel(moment)}`);
  };
}

const zoneMethods = defineMethods<Zone>({ "utcoffset(dt, /)": asked("utcoffset"), "tzname(dt, /)": asked("tzname") });
