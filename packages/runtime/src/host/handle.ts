import { fromAiSdk, isAiSdkModel, type Model } from "@shio/models";
import { fail, fromHost, type Json, type Keywords, ShioObject, Task, type Value } from "@shio/values";
import { currentStrand, strandIfAny } from "../execution/strand.ts";
import { BackEnd, Replay } from "../reads/models.ts";
import type { Type } from "../types/type.ts";
import { callHost, hostError } from "./call.ts";
import { isLookup, isReplay } from "./marks.ts";

/** What JavaScript gives every object or function. Through these, code could reach past what the host handed over. */
const PLUMBING = new Set(["constructor", "prototype", "caller", "arguments"]);
const INHERITED = new Set<unknown>(
  [Object.prototype, Function.prototype].flatMap((prototype) =>
    Object.values(Object.getOwnPropertyDescriptors(prototype)).flatMap(({ value }) =>
      typeof value === "function" ? value : [],
    ),
  ),
);

/** One adapter for each AI SDK model, so that all runs share its limit on concurrent calls. */
const adapters = new WeakMap<object, BackEnd>();

/** A host object. Its name says how the program came by it, such as `erp.vendor`. */
export class Handle extends ShioObject {
  constructor(
    readonly target: object,
    readonly name: string,
  ) {
    super();
  }

  get typeName(): string {
    return "host object";
  }

  override repr(): string {
    return `<host object ${this.name}>`;
  }

  override str(): string {
    this.useAsValue();
    return this.repr();
  }

  override truthy(): boolean {
    this.useAsValue();
    return true;
  }

  override equals(other: Value): boolean {
    this.useAsValue();
    return other instanceof Handle && other.target === this.target;
  }

  override attribute(name: string): Value | undefined {
    const found = name.startsWith("_") || PLUMBING.has(name) ? undefined : this.property(name);
    const path = `${this.name}.${name}`;
    if (found === undefined || INHERITED.has(found)) {
      const item = currentStrand().journal("attribute", path);
      if (item) item.error = { type: "AttributeError", message: "" };
      return undefined;
    }
    if (typeof found === "function") return new HostFunction(found, path, this.target);
    if (found instanceof Promise) fail("TypeError", `${path} is a promise; have a function return it, and call that`);
    const value = adopt(found, path);
    return value instanceof Handle ? value : currentStrand().learn("attribute", path, () => value);
  }

  override toHost(): unknown {
    return this.target;
  }

  override encode(): Json {
    return { $handle: this.name };
  }

  /** The journal says that it was a host object, so that a replay need not guess what it stood for. */
  protected useAsValue(): void {
    const item = strandIfAny()?.journal("attribute", this.name);
    if (item) item.result = this.encode();
  }

  private property(name: string): unknown {
    try {
      return Reflect.get(this.target, name);
    } catch (thrown) {
      throw hostError(thrown);
    }
  }
}

/** A call of one is an action, unless it is marked as a lookup. */
export class HostFunction extends Handle {
  constructor(
    target: object,
    name: string,
    readonly self: object | undefined,
    readonly onlyLooks: boolean = isLookup(target),
    /** What a lookup's answer must be. */
    readonly answer: Type | null = null,
  ) {
    super(target, name);
  }

  /** Whether a rule may return it. */
  get isData(): boolean {
    return false;
  }

  override get suspends(): boolean {
    return true;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Task {
    return new Task(callHost(this, args, keywords, (result) => adopt(result, `${this.name}()`)));
  }
}

/** A JavaScript value as a Shio one: plain data is copied, a model is a model, and the rest is opaque. */
export function adopt(data: unknown, name: string): Value {
  return fromHost(data, (target) => {
    if (typeof target === "function") return new HostFunction(target, name, undefined);
    if (isReplay(target)) return new Replay(new HostFunction(target.respond, "replay", undefined));
    if (isModel(target)) return new BackEnd(target);
    if (!isAiSdkModel(target)) return new Handle(target, name);
    const adapter = adapters.get(target) ?? new BackEnd(fromAiSdk(currentStrand().session.platform.network, target));
    adapters.set(target, adapter);
    return adapter;
  });
}

function isModel(target: object): target is Model {
  return (
    "ask" in target && "identity" in target && typeof target.identity === "object" && "pin" in Object(target.identity)
  );
}
