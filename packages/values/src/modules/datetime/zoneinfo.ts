import { BuiltinType, byName } from "../../builtins/type.ts";
import { toText } from "../../calls/arguments.ts";
import type { Value } from "../../core/value.ts";
import { NamedZone } from "../../dates/zone.ts";
import { ExceptionType, exceptions } from "../../errors/exception.ts";
import { zoneType } from "./datetime.ts";

const notFound = new ExceptionType("zoneinfo.ZoneInfoNotFoundError", [exceptions.KeyError]);

function toNamedZone(key: Value): NamedZone {
  const zone = NamedZone.find(toText(key, "ZoneInfo() argument"));
  if (zone === undefined) throw notFound.create(`No time zone found with key ${key}`);
  return zone;
}

export const members = byName(
  notFound,
  new BuiltinType("zoneinfo.ZoneInfo", { base: zoneType, construct: ["key", toNamedZone] }),
);
