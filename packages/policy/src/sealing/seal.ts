// The one step between a run and anything that is stored. Each free text, each classified value and each copy of one
// leaves the body for the vault, and a salted commitment takes its place.

import {
  type Body,
  type Cryptography,
  commitment,
  type Json,
  type RandomHex,
  type ReadItem,
  type SealedRecord,
} from "@shio/ledger";
import { Copies, scalarText } from "./copies.ts";

/** A run's record as it happened, with all its values in place. */
export interface Draft {
  body: Body;
  classified: readonly Classified[];
  /** Classes that its free text may hold, besides those of the values that are known. */
  classes: ReadonlySet<string>;
  /** Without this, a record with nothing classified stays a plain trace. */
  wantsVault: boolean;
}

export interface Classified {
  dataClass: string;
  value: Json;
  /** Where it stands in a read's value. Inputs and journal items are sealed whole, so theirs need no place. */
  place: { read: ReadItem; path: readonly (string | number)[] } | null;
}

export interface Sealing {
  record: SealedRecord;
  /** Whether some other text, such as a message about this run, holds one of its classified values. */
  holdsClassified(text: string): boolean;
}

/** The classified places in one value, by the steps that lead to them. */
interface Places {
  classes: Set<string>;
  below: Map<string, Places>;
}

export function seal(draft: Draft, tools: { crypto: Cryptography; randomHex: RandomHex }): Sealing {
  const classes = new Set([...draft.classes, ...draft.classified.map(({ dataClass }) => dataClass)]);
  if (!draft.wantsVault && classes.size === 0) {
    return { record: { body: draft.body, clear: {}, hashed: {}, vault: null }, holdsClassified: () => false };
  }
  const copies = new Copies();
  for (const { value, dataClass } of draft.classified) copies.add(value, dataClass);
  for (const { detail, skipped } of draft.body.checks) if (!skipped) copies.add(detail, null);
  const sealer = new Sealer(tools, copies, [...classes].sort());
  const body = sealer.body(draft.body, placesByRead(draft.classified));
  return {
    record: { body, clear: {}, hashed: {}, vault: sealer.vault },
    holdsClassified: (text) => (copies.find(text)?.length ?? 0) > 0,
  };
}

class Sealer {
  readonly vault: NonNullable<SealedRecord["vault"]> = {};

  constructor(
    private readonly tools: { crypto: Cryptography; randomHex: RandomHex },
    private readonly copies: Copies,
    /** A model may reword a value past recognition, so free text is labelled with every class of its run. */
    private readonly classes: string[],
  ) {}

  body(body: Body, places: Map<ReadItem, Places>): Body {
    const inputs = Object.entries(body.inputs).map(([name, input]) => [name, this.text(input, `/inputs/${name}`)]);
    return {
      ...body,
      inputs: Object.fromEntries(inputs),
      reads: body.reads.map((read, index) => this.read(read, `/reads/${index}`, places.get(read))),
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
        result: this.text(item.result, `/journal/${index}/result`),
        error: this.text(item.error, `/journal/${index}/error`),
      })),
      outcome: this.value(body.outcome, "/outcome"),
      error: body.error && { ...body.error, message: this.text(body.error.message, "/error/message") },
    };
  }

  private read(read: ReadItem, at: string, places: Places | undefined): ReadItem {
    return {
      ...read,
      key: this.value(read.key, `${at}/key`),
      sources: read.sources.map((source, index) => this.text(source, `${at}/sources/${index}`)),
      prompt: this.text(read.prompt, `${at}/prompt`),
      raw: this.text(read.raw, `${at}/raw`),
      value: this.value(read.value, `${at}/value`, places),
      error: this.text(read.error, `${at}/error`),
    };
  }

  private text(value: Json, pointer: string): Json {
    return value === null ? null : this.commit(value, pointer, this.classes);
  }

  /** Leaves in clear all of a value that is neither classified nor a copy. */
  private value(value: Json, pointer: string, places?: Places): Json {
    if (value === null || (!places && this.copies.isEmpty)) return value;
    if (places && (places.classes.size > 0 || isMarker(value))) return this.commit(value, pointer, classesIn(places));
    const text = scalarText(value);
    const found = text === undefined ? this.inKeys(value) : this.copies.find(text);
    if (found) return this.commit(value, pointer, text === undefined || found.length === 0 ? this.classes : found);
    if (typeof value !== "object" || text !== undefined) return value;
    const part = (item: Json, step: string): Json =>
      this.value(item, `${pointer}/${escapeStep(step)}`, places?.below.get(step));
    if (Array.isArray(value)) return value.map((item, index) => part(item, String(index)));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, part(item, key)]));
  }

  /** A key cannot be sealed alone, so a copy in one takes the whole dict with it. */
  private inKeys(value: Json): string[] | undefined {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    return Object.keys(value)
      .map((key) => this.copies.find(key))
      .find((found) => found !== undefined);
  }

  private commit(value: Json, pointer: string, classes: string[]): Json {
    const salt = this.tools.randomHex(16);
    this.vault[pointer] = { salt, value, classes };
    return { $sealed: commitment(this.tools.crypto, { salt, value }), classes };
  }
}

function placesByRead(classified: readonly Classified[]): Map<ReadItem, Places> {
  const byRead = new Map<ReadItem, Places>();
  for (const { dataClass, place } of classified) {
    if (!place) continue;
    const top = placesAt(byRead, place.read);
    place.path.reduce((places: Places, step) => placesAt(places.below, String(step)), top).classes.add(dataClass);
  }
  return byRead;
}

function placesAt<Key>(map: Map<Key, Places>, key: Key): Places {
  const places = map.get(key) ?? { classes: new Set(), below: new Map() };
  map.set(key, places);
  return places;
}

function classesIn({ classes, below }: Places): string[] {
  return [...new Set([...classes, ...[...below.values()].flatMap(classesIn)])].sort();
}

/** A dict that the encoding had to write as pairs, in which a path of fields leads nowhere. */
function isMarker(value: Json): boolean {
  return typeof value === "object" && value !== null && "$dict" in value;
}

function escapeStep(step: string): string {
  return step.replaceAll("~", "~0").replaceAll("/", "~1");
}
