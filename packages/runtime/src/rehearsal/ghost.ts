import {
  Dict,
  decode,
  type Json,
  type Keywords,
  Opaque,
  ShioObject,
  Struct,
  type Task,
  type Value,
} from "@shio/values";
import { Halt } from "../execution/signals.ts";
import { currentStrand, strandIfAny } from "../execution/strand.ts";
import { NOBODY } from "../host/call.ts";
import { HostFunction } from "../host/handle.ts";
import { BackEnd, noReply } from "../reads/models.ts";
import { Source } from "../reads/source.ts";
import { DICT_METHODS } from "../types/type.ts";

/** Ends a rehearsal that cannot go on. */
export function stopRehearsal(why: string): never {
  return currentStrand().halt(Halt.of("LookupError", why));
}

/** A host object that is not there. All that is asked of it goes to the understudy. */
export class Ghost extends HostFunction {
  constructor(
    name: string,
    /** Nothing says that it is a host object: it is an input that a case left out, or an attribute with no answer. */
    private readonly isAssumed = false,
  ) {
    super(NOBODY, name, undefined, false);
  }

  /** A module's ghosts serve many rehearsals, and each has its own idea of what only looks. */
  override invoke(args: Value[], keywords: Keywords | undefined): Task {
    const onlyLooks = currentStrand().settings.understudy?.isLookup(this.name) ?? false;
    return new HostFunction(this.target, this.name, undefined, onlyLooks).invoke(args, keywords);
  }

  /** It may as well stand for an object, which a rule can return. */
  override get isData(): boolean {
    return true;
  }

  override equals(other: Value): boolean {
    this.useAsValue();
    return other instanceof Ghost && other.name === this.name;
  }

  override attribute(name: string): Value | undefined {
    const path = `${this.name}.${name}`;
    const strand = currentStrand();
    const { understudy } = strand.settings;
    if (understudy?.lacks(strand.agent, path)) return undefined;
    const recalled = understudy?.recall(strand.agent, "attribute", path, null, false);
    return recalled === undefined ? new Ghost(path, true) : recalled;
  }

  protected override useAsValue(): void {
    if (this.isAssumed) strandIfAny()?.settings.understudy?.doubt(this.name);
  }
}

/** A model that is not there. It answers only through the understudy. */
export function absentModel(identity = { provider: "none", name: "none", pin: null as string | null }): BackEnd {
  return new BackEnd({ identity, ask: async () => noReply("transport", "no model was given") });
}

/** A value from a record. Host objects and models come back as ghosts. An input may have been of a declared type. */
export function revive(json: Json, mayHaveFields = false): Value {
  if (typeof json !== "object" || json === null) return decode(json);
  const revived: Value[] = [];
  const hollow = (part: Json): Json => {
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map(hollow);
    const special = toSpecial(part);
    if (special) return { $opaque: String(revived.push(special) - 1) };
    return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, hollow(item)]));
  };
  const fill = (value: Value): Value => {
    if (value instanceof Opaque) return revived[Number(value.typeName)] ?? value;
    const filled = value instanceof ShioObject && value.copyWith ? value.copyWith(fill) : value;
    return mayHaveFields ? withFields(filled) : filled;
  };
  return fill(decode(hollow(json)));
}

function toSpecial({ $handle, $model, $source }: { [key: string]: Json }): Value | undefined {
  if (typeof $handle === "string") return new Ghost($handle);
  const fields = $model ?? $source;
  const decoded = fields === undefined ? undefined : decode(fields);
  if (!(decoded instanceof Dict)) return undefined;
  const text = (key: string): string | undefined => {
    const found = decoded.get(key);
    return typeof found === "string" ? found : undefined;
  };
  if ($model)
    return absentModel({ provider: text("provider") ?? "", name: text("name") ?? "", pin: text("pin") ?? null });
  const mediaType = text("mediaType");
  const details = { sha256: text("sha256"), visibleText: text("visibleText"), hiddenText: text("hiddenText") };
  return new Source(
    text("name") ?? "",
    text("text") ?? "",
    mediaType ? { ...details, image: { mediaType, base64: "" } } : details,
  );
}

/** A record does not say which dicts were of a declared type. Fields would hide a dict's methods, so those stay dicts. */
function withFields(value: Value): Value {
  if (!(value instanceof Dict) || [...DICT_METHODS].some((name) => value.get(name) !== undefined)) return value;
  const struct = new Struct("dict");
  for (const [key, item] of value.entries()) struct.set(key, item);
  return struct;
}
