// Where each sealed value goes, by the handling of its classes. What may not be kept stops here.

import {
  type Cryptography,
  commitment,
  type Handling,
  hashedValue,
  type Json,
  type RandomHex,
  type ReadItem,
  type Sealed,
  type SealedRecord,
} from "@shio/ledger";
import { stricter } from "../resolution/handling.ts";
import { Copies, type Known } from "./copies.ts";
import type { Classified, Draft } from "./draft.ts";
import { scalarText } from "./spelling.ts";
import { Stumps } from "./stumps.ts";

export interface Tools {
  crypto: Cryptography;
  randomHex: RandomHex;
}

/** The policy of one run. */
export interface Terms {
  handlingOf(dataClass: string): Handling;
  /** Without it, a `hashed` value is treated as dropped. */
  hashKey: Uint8Array | undefined;
}

/** What takes the place of a hashed value in scrubbed text. */
export function standIn(dataClass: string, hmac: string): string {
  return `[${dataClass} ${hmac.slice(0, 8)}]`;
}

export class Keeper {
  readonly clear: SealedRecord["clear"] = {};
  readonly hashed: SealedRecord["hashed"] = {};
  readonly vault: NonNullable<SealedRecord["vault"]> = {};
  /** How many places have lost their value, or a part of it. */
  losses = 0;
  /** The class on whose account no free text is stored. */
  readonly silencer: string | undefined;
  private readonly hashedValues = new Copies();
  private readonly hashedStumps: Stumps;

  constructor(
    private readonly tools: Tools,
    private readonly terms: Terms,
    draft: Draft,
    classes: readonly string[],
  ) {
    const hashed = classes.filter((name) => this.handlingOf(name) === "hashed");
    const known = hashed.length > 0 ? draft.classified.filter(({ dataClass }) => hashed.includes(dataClass)) : [];
    for (const { value, dataClass } of known) this.hashedValues.add(value, dataClass, 1);
    this.hashedStumps = new Stumps(known);
    // We can scrub only what we know.
    const isInDoubt = hashed.length > 0 && (this.hashedValues.isIncomplete || mayHaveMisread(draft.body.reads, known));
    this.silencer =
      classes.find((name) => this.handlingOf(name) === "drop") ??
      hashed.find((name) => isInDoubt || !known.some(({ dataClass }) => dataClass === name));
  }

  handlingOf(dataClass: string): Handling {
    const handling = this.terms.handlingOf(dataClass);
    return handling === "hashed" && !this.terms.hashKey ? "drop" : handling;
  }

  strictest(classes: readonly string[]): Handling {
    return classes.reduce((handling: Handling, name) => stricter(handling, this.handlingOf(name)), "clear");
  }

  /** A classified value, or a copy that is nothing but one. */
  whole(value: Json, pointer: string, classes: string[]): Json {
    const handling = this.strictest(classes);
    const dataClass = classes.find((name) => this.handlingOf(name) === handling) ?? "";
    if (handling === "drop") return this.drop(dataClass);
    const marker = this.commit(value, pointer, classes, handling);
    if (handling === "hashed") {
      this.losses++;
      this.hashed[pointer] = this.hmac(dataClass, value);
    }
    marker.whole = true;
    return marker;
  }

  /** A value that holds copies among other things. */
  mixed(value: Json, pointer: string, classes: string[]): Json {
    return this.strictest(classes) === "clear"
      ? this.commit(value, pointer, classes, "clear")
      : this.text(value, pointer, classes, this.strictest(classes) !== "vault");
  }

  /** Text that may hold values of these classes, in any words. */
  text(value: Json, pointer: string, classes: string[], isAtRisk = true): Json {
    if (this.silencer !== undefined && isAtRisk) return this.drop(this.silencer);
    if (this.hashedValues.isEmpty || !isAtRisk) return this.commit(value, pointer, classes, "vault");
    const scrubbed = classes.filter((name) => this.handlingOf(name) === "hashed");
    const kept = classes.filter((name) => !scrubbed.includes(name));
    return { ...this.commit(this.scrub(value), pointer, kept, "vault"), scrubbed };
  }

  private commit(value: Json, pointer: string, classes: string[], handling: Handling): Sealed {
    const salt = this.tools.randomHex(16);
    if (handling === "vault") this.vault[pointer] = { salt, value, classes };
    if (handling === "clear") this.clear[pointer] = { salt, value };
    return { $sealed: commitment(this.tools.crypto, { salt, value }), classes };
  }

  private drop(dataClass: string): Json {
    this.losses++;
    return { $dropped: true, class: dataClass };
  }

  /** A document's plain hash would let anyone test guesses at what was scrubbed from it, so that goes too. */
  private scrub(value: Json): Json {
    const text = scalarText(value);
    if (text !== undefined) {
      const scrubbed = this.scrubText(text);
      return scrubbed === text ? value : scrubbed;
    }
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.scrub(item));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key.startsWith("$") ? key : this.scrubText(key),
        key === "sha256" && typeof item === "string" ? "" : this.scrub(item),
      ]),
    );
  }

  private scrubText(text: string): string {
    const hide = (value: Json, dataClass: string): string => {
      this.losses++;
      return standIn(dataClass, this.hmac(dataClass, value));
    };
    const rest = this.hashedValues.replace(text, ({ classes: [dataClass = ""], value }: Known) =>
      hide(value, dataClass),
    );
    return this.hashedStumps.replace(rest, hide);
  }

  private hmac(dataClass: string, value: Json): string {
    // No class is hashed without a key.
    return hashedValue(this.tools.crypto, this.terms.hashKey as Uint8Array, dataClass, value);
  }
}

/** A read gave no value, or one that its prompt does not hold. The true value is then there in words that we do not know. */
function mayHaveMisread(reads: readonly ReadItem[], known: readonly Classified[]): boolean {
  const given = new Map<object | undefined, Copies>(reads.map((read) => [read, new Copies()]));
  for (const { value, dataClass, place } of known) given.get(place?.holder)?.add(value, dataClass, 1);
  return reads.some((read) => read.cause !== null || !given.get(read)?.areAllIn(scalarText(read.prompt) ?? ""));
}
