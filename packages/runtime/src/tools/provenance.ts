// What the gate has seen, and so where each value of a proposed call came from. These are facts only: gate.shio decides.

import { addressesIn, addressKey, recipientsIn } from "./addresses.ts";
import { type Kind, SENSITIVE_KINDS, type Sensitive, type ToolDeclaration } from "./declaration.ts";
import { Mentions, type Sought, toSought } from "./mentions.ts";
import { type Voucher, Vouchers } from "./vouchers.ts";

export type Arguments = Readonly<Record<string, unknown>>;

type Origin = "request" | "trusted" | "link" | "untrusted" | "nowhere";

/** The inputs of the agent `judge_call`, but for the plan and the approval. */
export interface Facts {
  tool: string;
  effect: ToolDeclaration["effect"] | "replies" | "undeclared";
  arguments: Arguments;
  strays: string[];
  values: { parameter: string; value: string; origin: Origin; in_text: boolean }[];
  only_request: boolean;
}

export class Provenance {
  private readonly request: Mentions;
  private readonly vouchers = new Vouchers();
  private readonly links = new Vouchers();
  private readonly results = new Mentions();
  /** What the agent has itself put into the world, and could read back. */
  private readonly written = new Mentions();

  constructor(request: string) {
    this.request = new Mentions([request]);
  }

  factsOf(tool: string, declaration: ToolDeclaration | undefined, args: Arguments): Facts {
    const { effect = "undeclared", parameters = {}, onlyFromRequest = false } = declaration ?? {};
    const given =
      effect === "acts" || effect === "opens" ? Object.entries(args).filter(([, value]) => value != null) : [];
    return {
      tool,
      effect,
      arguments: args,
      strays: given.flatMap(([name]) => (Object.hasOwn(parameters, name) ? [] : name)),
      values: given.flatMap(([name, value]) =>
        Object.hasOwn(parameters, name) ? this.valuesOf(name, parameters[name], value) : [],
      ),
      only_request: onlyFromRequest,
    };
  }

  factsOfReply(text: string): Facts {
    const values = this.valuesOf("reply", "text", text);
    return { tool: "reply", effect: "replies", arguments: { text }, strays: [], values, only_request: false };
  }

  /** To be told before a call is made, since one that fails may still have had its effect. */
  noteCall({ effect }: ToolDeclaration, args: Arguments): void {
    if (effect === "acts") this.written.add(textsIn(args));
  }

  /** A structured result vouches for its fields whole. One that is a single text vouches for all that is in it. */
  noteResult({ trusted = false, links }: ToolDeclaration, args: Arguments, result: unknown): void {
    const scalars = scalarsIn(result);
    const texts = scalars.map(({ text }) => text);
    this.results.add(texts);
    const own = { asked: new Mentions(textsIn(args)), written: this.written.size };
    if (links) this.links.add({ ...own, result: new Mentions(texts) });
    if (trusted === false) return;
    const vouched = scalars.flatMap(({ field, text }) => (trusted === true || trusted.includes(field) ? text : []));
    this.vouchers.add({ ...own, result: new Mentions(vouched, typeof result !== "string") });
  }

  private valuesOf(parameter: string, kind: Kind | undefined, given: unknown): Facts["values"] {
    const texts = [...new Set(kind === "email" ? textsIn(given).flatMap(recipientsIn) : textsIn(given))];
    if (isSensitive(kind)) {
      const named = texts.filter((value) => value !== "" || kind === "name");
      return named.map((value) => ({
        parameter,
        value,
        origin: this.originOf(toSought(kind, value, parameter)),
        in_text: false,
      }));
    }
    const carried = texts.flatMap(addressesIn).filter((address) => address.kind !== "email");
    const distinct = [...new Map(carried.map((address) => [address.key, address])).values()];
    return distinct.map(({ key, written }) => ({
      parameter,
      value: written,
      origin: this.originOf({ key }),
      in_text: true,
    }));
  }

  private originOf(sought: Sought): Origin {
    if (this.request.has(sought)) return "request";
    const { labels: _, ...anywhere } = sought;
    const vouches = ({ asked, written }: Voucher): boolean =>
      !asked.has(anywhere) && !this.written.has(anywhere, written);
    if (this.vouchers.some(sought, vouches)) return "trusted";
    if (sought.key.startsWith("url ") && this.links.some(sought, vouches)) return "link";
    return this.results.has(anywhere) ? "untrusted" : "nowhere";
  }
}

function textsIn(args: unknown): string[] {
  return scalarsIn(args, true).map(({ text }) => text);
}

function isSensitive(kind: Kind | undefined): kind is Sensitive {
  return SENSITIVE_KINDS.some((sensitive) => sensitive === kind);
}

/**
 * Each scalar in some data, as text, with the name of the field that it is or is an item of. A key that is an address is
 * data too. Bytes say nothing.
 */
function scalarsIn(data: unknown, withKeys = false): { field: string; text: string }[] {
  const found: { field: string; text: string }[] = [];
  const seen = new Set<unknown>();
  const parts: [field: string, part: unknown][] = [["", data]];
  for (const [field, part] of parts) {
    if (part === null || part === undefined || seen.has(part) || ArrayBuffer.isView(part)) continue;
    if (typeof part !== "object" || part instanceof Date) {
      found.push({ field, text: String(part) });
      continue;
    }
    seen.add(part);
    if (Array.isArray(part) || part instanceof Set) for (const item of part) parts.push([field, item]);
    else {
      for (const [key, item] of part instanceof Map ? part : Object.entries(part)) {
        if (withKeys || isAddress(key)) parts.push([field, key]);
        parts.push([String(key), item]);
      }
    }
  }
  return found;
}

function isAddress(key: unknown): boolean {
  return typeof key === "string" && (addressKey("email", key) ?? addressKey("iban", key)) !== undefined;
}
