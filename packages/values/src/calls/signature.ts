import type { Implementation } from "../core/definitions.ts";
import { ShioObject } from "../core/object.ts";
import { type Steps, Task } from "../core/suspension.ts";
import type { Keywords, Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { drain, mayWait } from "../iteration/iterator.ts";
import { settle } from "./call.ts";
import type { CallShape } from "./shape.ts";

interface Parameter {
  readonly name: string;
  readonly optional: boolean;
  /** Where its argument goes in the call of the implementation. */
  readonly slot: number;
}

type Argument = Value | Value[] | Map<string, Value> | undefined;

const parsed = new Map<string, Signature>();

/**
 * Parameters, written like `"a, /, b, c?, *rest, d, e?, **kw"`. A name in brackets, `[items]` or `*[items]`, is one that
 * the function iterates to its end: an iterator that may wait is drained before the call, so the function never has to.
 */
export class Signature {
  private readonly positional: Parameter[] = [];
  private readonly keywordOnly: Parameter[] = [];
  private readonly byKeyword = new Map<string, Parameter>();
  private readonly drained: number[] = [];
  private readonly slots: number = 0;
  private readonly restSlot: number = -1;
  private readonly keywordsSlot: number = -1;
  private readonly required: number;
  /** The most positional arguments that can be passed on as they are. */
  private readonly mostDirect: number;
  private readonly takesOnlyRest: boolean;

  static of(text: string): Signature {
    let signature = parsed.get(text);
    if (signature === undefined) {
      signature = new Signature(text);
      parsed.set(text, signature);
    }
    return signature;
  }

  private constructor(text: string) {
    let group = this.positional;
    for (const word of text.split(",").map((part) => part.trim())) {
      if (word === "/") this.byKeyword.clear();
      if (word.startsWith("*")) group = this.keywordOnly;
      if (word === "" || word === "/" || word === "*") continue;
      const slot = this.slots++;
      if (word.includes("[")) this.drained.push(slot);
      if (word.startsWith("**")) this.keywordsSlot = slot;
      else if (word.startsWith("*")) this.restSlot = slot;
      else {
        const parameter = { name: word.replace(/[[\]?]/g, ""), optional: word.endsWith("?"), slot };
        group.push(parameter);
        this.byKeyword.set(parameter.name, parameter);
      }
    }
    this.required = this.positional.filter((parameter) => !parameter.optional).length;
    const collects = this.restSlot >= 0 || this.keywordsSlot >= 0;
    const needsKeyword = this.keywordOnly.some((parameter) => !parameter.optional);
    this.mostDirect = collects || needsKeyword ? -1 : this.positional.length;
    this.takesOnlyRest = this.restSlot === 0 && this.keywordsSlot < 0 && !needsKeyword;
  }

  /** Whether this many positional arguments need no binding. `waits` says whether one may have to be drained. */
  isDirect(count: number, waits: boolean): boolean {
    return count >= this.required && count <= this.mostDirect && !(waits && this.drained.length > 0);
  }

  /** Whether positional arguments all go to `*rest` as they are, and no other parameter needs one. */
  isAllRest(waits: boolean): boolean {
    return this.takesOnlyRest && !(waits && this.drained.length > 0);
  }

  /**
   * For each slot, after `before` leading ones, the place of its argument in the call, or -1. Undefined unless the
   * arguments fit, and none has to be collected or drained.
   */
  sourcesOf({ count, keywords, waits }: CallShape, before: number): number[] | undefined {
    if (count > this.mostDirect || (waits && this.drained.length > 0)) return undefined;
    const sources: number[] = [];
    while (sources.length < before + count) sources.push(sources.length);
    for (let at = 0; at < keywords.length; at++) {
      const slot = this.byKeyword.get(keywords[at] as string)?.slot;
      if (slot === undefined || slot < count) return undefined;
      while (sources.length <= before + slot) sources.push(-1);
      sources[before + slot] = before + count + at;
    }
    for (let slot = count; slot < this.required; slot++) if ((sources[before + slot] ?? -1) < 0) return undefined;
    return sources;
  }

  /** Whether the call cannot fit parameters that are each positional-only or keyword-only. */
  isMisused(count: number, keywords: Keywords | undefined): boolean {
    if (this.mostDirect < 0 || this.byKeyword.size > this.keywordOnly.length) return false;
    return count < this.required || count > this.mostDirect || (this.byKeyword.size === 0 && Boolean(keywords?.size));
  }

  /** CPython words such a mistake differently for a built-in than for a `def`. `owner` is a method's type and a point. */
  refuseAsBuiltin(name: string, given: number, keywords: Keywords | undefined, owner = ""): never {
    if (keywords?.size && this.byKeyword.size === 0) fail("TypeError", `${owner}${name}() takes no keyword arguments`);
    const [least, most] = [this.required, this.mostDirect];
    if (least === most && most < 2 && this.byKeyword.size === 0) {
      fail("TypeError", `${owner}${name}() takes ${most ? "exactly one argument" : "no arguments"} (${given} given)`);
    }
    const [side, bound] = given < least ? ["at least ", least] : ["at most ", most];
    fail(
      "TypeError",
      `${name} expected ${least === most ? "" : side}${bound} argument${bound === 1 ? "" : "s"}, got ${given}`,
    );
  }

  /** Binds the arguments, drains those that ask for it, and hands them to `run`. */
  apply(name: string, args: Value[], keywords: Keywords | undefined, run: Implementation): Value | Task {
    const bound = this.bind(name, args, keywords);
    // The implementation's parameter types are vouched for by this signature.
    const proceed = (): Value | Task => run(...(bound as never[]));
    for (const slot of this.drained) {
      const given = bound[slot];
      if (Array.isArray(given) ? given.some(mayWait) : mayWait(given)) return new Task(this.drainThen(bound, proceed));
    }
    return proceed();
  }

  private *drainThen(bound: Argument[], proceed: () => Value | Task): Steps {
    for (const slot of this.drained) {
      const given = bound[slot];
      if (Array.isArray(given)) for (const [index, item] of given.entries()) given[index] = yield* drain(item);
      else if (given instanceof ShioObject) bound[slot] = yield* drain(given);
    }
    return yield* settle(proceed());
  }

  private bind(name: string, args: Value[], keywords: Keywords | undefined): Argument[] {
    const bound: Argument[] = [];
    const taken = Math.min(args.length, this.positional.length);
    for (let slot = 0; slot < this.slots; slot++) bound.push(slot < taken ? args[slot] : undefined);
    if (this.restSlot >= 0) bound[this.restSlot] = args.slice(taken);
    const surplus = this.keywordsSlot >= 0 ? new Map<string, Value>() : undefined;
    if (surplus) bound[this.keywordsSlot] = surplus;
    if (keywords) this.bindKeywords(name, keywords, bound, surplus);
    if (args.length > taken && this.restSlot < 0) this.refuseCount(name, args.length, bound);
    if (taken < this.required) checkGiven(name, "positional", this.positional, bound);
    if (this.keywordOnly.length > 0) checkGiven(name, "keyword-only", this.keywordOnly, bound);
    return bound;
  }

  private bindKeywords(name: string, keywords: Keywords, bound: Argument[], surplus?: Map<string, Value>): void {
    for (const [keyword, value] of keywords) {
      const slot = this.byKeyword.get(keyword)?.slot;
      if (slot === undefined) (surplus ?? this.refuseKeyword(name, keyword, keywords)).set(keyword, value);
      else if (bound[slot] === undefined) bound[slot] = value;
      else fail("TypeError", `${name}() got multiple values for argument '${keyword}'`);
    }
  }

  private refuseKeyword(name: string, keyword: string, keywords: Keywords): never {
    const misplaced = this.positional.map((p) => p.name).filter((p) => keywords.has(p) && !this.byKeyword.has(p));
    if (misplaced.length === 0) fail("TypeError", `${name}() got an unexpected keyword argument '${keyword}'`);
    const names = misplaced.join(", ");
    fail("TypeError", `${name}() got some positional-only arguments passed as keyword arguments: '${names}'`);
  }

  private refuseCount(name: string, given: number, bound: Argument[]): never {
    const most = this.positional.length;
    const takes =
      this.required < most ? `from ${this.required} to ${most} positional arguments` : counted(most, "positional");
    const named = this.keywordOnly.filter(({ slot }) => bound[slot] !== undefined).length;
    const got = named > 0 ? `${counted(given, "positional")} (and ${counted(named, "keyword-only")})` : given;
    fail("TypeError", `${name}() takes ${takes} but ${got} ${given === 1 && named === 0 ? "was" : "were"} given`);
  }
}

function checkGiven(name: string, kind: string, parameters: Parameter[], bound: Argument[]): void {
  const missing = parameters.filter((p) => !p.optional && bound[p.slot] === undefined).map((p) => `'${p.name}'`);
  if (missing.length === 0) return;
  const names =
    missing.length < 3 ? missing.join(" and ") : `${missing.slice(0, -1).join(", ")}, and ${missing.at(-1)}`;
  fail("TypeError", `${name}() missing ${counted(missing.length, `required ${kind}`)}: ${names}`);
}

function counted(count: number, kind: string): string {
  return `${count} ${kind} argument${count === 1 ? "" : "s"}`;
}
