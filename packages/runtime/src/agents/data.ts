import { fail, List, ShioIterator, ShioObject, toArray, typeName, type Value } from "@shio/values";
import { HostFunction } from "../host/handle.ts";

/** A deep copy, for a rule or an agent to hand out. A function could carry a reading along, so only data passes. */
export function toData(value: Value, giver: string): Value {
  if (!(value instanceof ShioObject)) return value;
  if (value.copyWith) return value.copyWith((item) => toData(item, giver));
  if (value.encode && (!value.invoke || (value instanceof HostFunction && value.isData))) return value;
  if (value.len && value.iterate) return new List(toArray(value).map((item) => toData(item, giver)));
  const hint = value instanceof ShioIterator ? "; make a list of it" : "";
  return fail("BoundaryError", `${giver} returns data, never a ${typeName(value)}${hint}`);
}
