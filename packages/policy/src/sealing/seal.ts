// The one step between a run and anything that is stored. Each free text, each classified value and each copy of one
// leaves the body, and a salted commitment takes its place. The keeper decides what becomes of it.

import { type Body, escapeStep, type Json, type ReadItem, type SealedRecord } from "@shio/ledger";
import type { Rules } from "../resolution/in-force.ts";
import { Copies } from "./copies.ts";
import { classesIn, type Draft, type Places, placesByHolder, union } from "./draft.ts";
import { Keeper, type Terms, type Tools } from "./keeper.ts";
import { Parts } from "./parts.ts";
import { scalarText } from "./spelling.ts";

export interface Sealing {
  record: SealedRecord;
  /** Whether the outcome holds a `hashed` or `drop` value, so that the record cannot give it back as it was. */
  losesOutcome: boolean;
  /** The same for the makers of a sign-off request, who could then not be told from a signer. */
  losesMaker: boolean;
  /** Whether some other text, such as a message about this run, may hold one of its classified values. */
  holdsClassified(text: string): boolean;
}

const NO_POLICY: Terms = { handlingOf: () => "vault", hashKey: undefined };
const ALWAYS = (): boolean => true;

/** Without `rules`, every class goes to the vault. */
export function seal(draft: Draft, tools: Tools, rules: Rules | null = null, hashKey?: Uint8Array): Sealing {
  const classes = [...new Set([...draft.classes, ...draft.classified.map(({ dataClass }) => dataClass)])].sort();
  const body = rules ? stamped(draft.body, rules, classes) : draft.body;
  if (!draft.wantsVault && classes.length === 0) {
    return {
      record: { body, clear: {}, hashed: {}, vault: null },
      losesOutcome: false,
      losesMaker: false,
      holdsClassified: () => false,
    };
  }
  const terms: Terms = rules ? { handlingOf: (name) => rules.handlingOf(name), hashKey } : NO_POLICY;
  const keeper = new Keeper(tools, terms, draft, classes);
  const copies = copiesOf(draft, keeper);
  const sealer = new Sealer(keeper, copies, classes, placesByHolder(draft.classified), new Parts(draft.classified));
  const outcome = sealer.value(body.outcome, "/outcome");
  const outcomeLosses = keeper.losses;
  const makers = body.signoff?.makers.map((maker, index) => sealer.value(maker, `/signoff/makers/${index}`)) ?? [];
  const losesMaker = keeper.losses > outcomeLosses;
  const { clear, hashed, vault } = keeper;
  return {
    record: { body: sealer.body(body, outcome, makers), clear, hashed, vault },
    losesOutcome: outcomeLosses > 0,
    losesMaker,
    holdsClassified: ["hashed", "drop"].includes(keeper.strictest(classes)) ? ALWAYS : finderOf(copies),
  };
}

/** Made apart from `seal`, so that a decision which waits to be stored holds on to nothing else of its sealing. */
function finderOf(copies: Copies): (text: string) => boolean {
  return (text) => (copies.find(text)?.classes.length ?? 0) > 0;
}

function stamped(body: Body, rules: Rules, classes: readonly string[]): Body {
  const handling = Object.fromEntries(classes.map((name) => [name, rules.handlingOf(name)]));
  return { ...body, data_policy: { jurisdiction: body.jurisdiction, versions: [...rules.stamps], handling } };
}

function copiesOf({ classified, body }: Draft, keeper: Keeper): Copies {
  const copies = new Copies();
  for (const { value, dataClass } of classified) {
    copies.add(value, dataClass, keeper.handlingOf(dataClass) === "drop" ? 1 : undefined);
  }
  for (const { detail, skipped } of body.checks) if (!skipped) copies.add(detail, null);
  return copies;
}

class Sealer {
  constructor(
    private readonly keeper: Keeper,
    private readonly copies: Copies,
    /** A model may reword a value past recognition, so free text is labelled with every class of its run. */
    private readonly classes: string[],
    private readonly places: Map<object, Places>,
    private readonly parts: Parts,
  ) {}

  body(body: Body, outcome: Json, makers: Json[]): Body {
    const because = body.signoff?.because.map((reason, index) => this.text(reason, `/signoff/because/${index}`)) ?? [];
    const inputs = Object.entries(body.inputs).map(([name, input]) => [
      name,
      this.text(input, `/inputs/${name}`, this.places.get(body.inputs)?.below.get(name)),
    ]);
    return {
      ...body,
      inputs: Object.fromEntries(inputs),
      reads: body.reads.map((read, index) => this.read(read, `/reads/${index}`)),
      checks: body.checks.map((check, index) => ({
        ...check,
        key: this.value(check.key, `/checks/${index}/key`),
        arguments: this.text(check.arguments, `/checks/${index}/arguments`),
        detail: this.text(check.detail, `/checks/${index}/detail`),
      })),
      rules: body.rules.map((rule, index) => ({
        ...rule,
        key: this.value(rule.key, `/rules/${index}/key`),
        outcome: this.value(rule.outcome, `/rules/${index}/outcome`),
      })),
      journal: body.journal.map((item, index) => ({
        ...item,
        arguments: this.text(item.arguments, `/journal/${index}/arguments`),
        result: this.text(item.result, `/journal/${index}/result`, this.places.get(item)),
        error: this.text(item.error, `/journal/${index}/error`),
      })),
      outcome,
      error: body.error && { ...body.error, message: this.text(body.error.message, "/error/message") },
      ...(body.signoff && { signoff: { ...body.signoff, because, makers } }),
    };
  }

  /** Leaves in clear all of a value that is neither classified nor a copy. */
  value(value: Json, pointer: string, places?: Places): Json {
    if (value === null || (!places && this.copies.isEmpty)) return value;
    if (places && (places.classes.length > 0 || !hasParts(value))) return this.classified(value, pointer, places, []);
    const text = scalarText(value);
    if (text !== undefined) return this.scalar(value, text, pointer);
    if (this.hasCopyInKey(value, places === undefined)) return this.keeper.text(value, pointer, this.classes);
    return mapParts(value, pointer, (part, at, step) => this.value(part, at, places?.below.get(step)));
  }

  private read(read: ReadItem, at: string): ReadItem {
    return {
      ...read,
      key: this.value(read.key, `${at}/key`),
      sources: read.sources.map((source, index) => this.text(source, `${at}/sources/${index}`)),
      prompt: this.text(read.prompt, `${at}/prompt`),
      raw: this.text(read.raw, `${at}/raw`),
      value: this.value(read.value, `${at}/value`, this.places.get(read)),
      error: this.text(read.error, `${at}/error`),
    };
  }

  /** Free text. Its classified parts, if it has any, are sealed apart, so that each follows its own class. */
  private text(value: Json, pointer: string, places?: Places): Json {
    if (value === null) return null;
    if (places && places.classes.length > 0) return this.classified(value, pointer, places, []);
    if (!places || !hasParts(value)) return this.keeper.text(value, pointer, this.classes);
    return mapParts(value, pointer, (part, at, step) => this.text(part, at, places.below.get(step)));
  }

  /** Parts that have classes of their own are sealed one by one, and so are the items of a hashed list. */
  private classified(value: Json, pointer: string, places: Places | undefined, outer: string[]): Json {
    if (value === null) return null;
    const classes =
      outer.length === 0 && places?.classes.length === 1 ? places.classes : union(outer, places?.classes ?? []);
    const handling = this.keeper.strictest(classes);
    const isSplit = places?.below.size ? hasParts(value) : handling === "hashed" && Array.isArray(value);
    if (isSplit && handling !== "drop") {
      return mapParts(value, pointer, (part, at, step) => this.classified(part, at, places?.below.get(step), classes));
    }
    const own = places?.below.size ? union(classes, classesIn(places)) : classes;
    const found = this.classesOfCopies(value).filter((name) => !own.includes(name));
    return this.keeper.whole(value, pointer, found.length === 0 ? own : union(own, found));
  }

  private scalar(value: Json, text: string, pointer: string): Json {
    const found = this.copies.find(text);
    if (!found) return typeof value === "string" ? this.cutting(value, pointer) : value;
    if (found.isWhole) return this.keeper.whole(value, pointer, found.classes);
    return found.holdsText
      ? this.keeper.text(value, pointer, this.classes)
      : this.keeper.mixed(value, pointer, found.classes);
  }

  private cutting(text: string, pointer: string): Json {
    const classes = this.parts.classesIn(text);
    return classes.length > 0 ? this.keeper.mixed(text, pointer, classes) : text;
  }

  private classesOfCopies(value: Json): string[] {
    if (this.classes.length === 1) return [];
    const text = scalarText(value);
    if (text !== undefined) return this.copies.find(text)?.classes ?? [];
    if (typeof value !== "object" || value === null) return [];
    return [...Object.keys(value), ...Object.values(value)].flatMap((part) => this.classesOfCopies(part));
  }

  /** A key cannot be sealed alone, so a copy in one takes the whole dict with it. A declared type's keys are cut from nothing. */
  private hasCopyInKey(value: Json, mayBeCut: boolean): boolean {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
    return Object.keys(value).some(
      (key) => this.copies.find(key) !== undefined || (mayBeCut && this.parts.isInKey(key)),
    );
  }
}

/** Whether a path of fields and indexes leads into it. One that the encoding had to mark is taken whole. */
function hasParts(value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) || Object.keys(value).every((key) => key[0] !== "$" || key === "$order");
}

function mapParts(value: Json, pointer: string, seal: (part: Json, pointer: string, step: string) => Json): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item, index) => seal(item, `${pointer}/${index}`, String(index)));
  // A copy already has each key as its own, `__proto__` too, so setting one runs no setter.
  const sealed = { ...value };
  for (const key of Object.keys(sealed)) {
    if (key !== "$order") sealed[key] = seal(sealed[key] ?? null, `${pointer}/${escapeStep(key)}`, key);
  }
  return sealed;
}
