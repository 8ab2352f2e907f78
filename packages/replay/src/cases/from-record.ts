// A record as a test case, without its personal data. Each classified value becomes a made-up one of the same shape.
// Long text may hold personal data that nobody classified, so only the parts that the model quoted from it are kept.

import type { Body, Json } from "@shio/ledger";
import { type Classified, scalarText } from "@shio/policy";
import { revive, Source } from "@shio/runtime";
import { Dict, List, repr, ShioObject, Tuple, type Value } from "@shio/values";
import { summaryOf } from "./judge.ts";

/** Longer strings are taken for documents. */
const LONGEST_KEPT = 80;

/** The text of a test file. `module` is the program's name as an import gives it. */
export function toCaseFile(body: Body, classified: readonly Classified[], module: string): string {
  const disguise = new Disguise(body, classified);
  const calls = (kind: string): [string, Json][] =>
    body.journal.filter((item) => item.kind === kind && item.agent !== "").map((item) => [item.name, item.result]);
  const names = [...new Set(body.checks.filter(({ kind }) => kind !== "for").map(({ name }) => name))];
  const table = (entries: [string, Json][]): Value =>
    Dict.from(entries.map(([key, value]) => [key, revive(disguise.of(value))]));
  const fields: [string, Value][] = [
    ["at", body.time.slice(0, 10)],
    ["jurisdiction", body.jurisdiction],
    ["inputs", table(Object.entries(body.inputs).filter(([, input]) => !isOutside(input)))],
    [
      "replies",
      table(
        labelled(body).map(([label, { value, cause }]) => [
          label,
          cause === null && typeof value === "string" ? JSON.stringify(value) : value,
        ]),
      ),
    ],
    [
      "lookups",
      table([...calls("lookup"), ...calls("attribute").map(([name, value]): [string, Json] => [`.${name}`, value])]),
    ],
    ["actions", table(calls("action").filter(([, result]) => !isOutside(result)))],
    ["checks", Dict.from(names.map((name) => [name, summaryOf(body.checks.filter((check) => check.name === name))]))],
    body.error
      ? ["error", body.error.type]
      : [
          "outcome",
          revive(disguise.of(body.signoff ? { status: "PENDING", decided: body.outcome } : body.outcome, true)),
        ],
  ];
  const lines = fields.filter(
    ([key, value]) => key === "outcome" || (value !== null && !(value instanceof Dict && value.size === 0)),
  );
  const written = lines.map(([key, value]) => `        "${key}": ${toLiteral(value)},`).join("\n");
  const imports = [
    written.includes("datetime.") && "import datetime",
    written.includes("Decimal(") && "from decimal import Decimal",
  ];
  return `${[...imports, `from ${module} import ${body.agent}`].filter(Boolean).join("\n")}

cases = {
    "from a record of ${body.time.slice(0, 10)}": {
        "agent": ${body.agent},
${written}
    },
}
`;
}

class Disguise {
  private readonly fakes = new Map<string, string>();
  private readonly pattern: RegExp | null;
  private readonly quotes: string[];
  private state = 1;

  constructor(body: Body, classified: readonly Classified[]) {
    for (const text of classified.flatMap(({ value }) => scalarsIn(value))) {
      if (text !== "" && !this.fakes.has(text.toLowerCase())) this.fakes.set(text.toLowerCase(), this.makeUp(text));
    }
    const known = [...this.fakes.keys()]
      .sort((a, b) => b.length - a.length)
      .map((text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    this.pattern =
      known.length > 0 ? new RegExp(`(?<![\\p{L}\\p{N}])(?:${known.join("|")})(?![\\p{L}\\p{N}])`, "giu") : null;
    this.quotes = [...new Set(body.reads.flatMap(({ value }) => scalarsIn(value)))];
  }

  /** What the program wrote itself is kept at any length. */
  of(value: Json, isOwn = false): Json {
    if (typeof value === "string")
      return this.replace(
        isOwn || value.length <= LONGEST_KEPT || this.quotes.includes(value) ? value : this.quotedFrom(value),
      );
    if (typeof value === "number") return Number(this.fakes.get(String(value)) ?? value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.of(item, isOwn));
    if (typeof value.$date === "string") return this.fakes.has(value.$date) ? { $date: "1990-01-01" } : value;
    const source = value.$source as { text?: Json } | undefined;
    if (source) return { $source: { name: "source", text: this.replace(this.quotedFrom(String(source.text))) } };
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key.startsWith("$") ? key : this.replace(key), this.of(item, isOwn)]),
    );
  }

  private quotedFrom(text: string): string {
    return this.quotes.filter((quote) => text.includes(quote)).join("\n");
  }

  private replace(text: string): string {
    return this.pattern ? text.replace(this.pattern, (found) => this.fakes.get(found.toLowerCase()) ?? "") : text;
  }

  /** Letters for letters and digits for digits, drawn from a sequence that does not depend on the value. */
  private makeUp(text: string): string {
    if (/^\d{4}-\d\d-\d\d$/.test(text)) return "1990-01-01";
    return text.replace(/[\p{L}\p{N}]/gu, (character) => {
      this.state = (this.state * 48271) % 2147483647;
      const alphabet = /\p{N}/u.test(character) ? "123456789" : "abcdefghijklmnopqrstuvwxyz";
      const drawn = alphabet.charAt(this.state % alphabet.length);
      return character === character.toLowerCase() ? drawn : drawn.toUpperCase();
    });
  }
}

/** A key may be personal data, so repeated reads go by their number. */
function labelled({ reads }: Body): [string, Body["reads"][number]][] {
  const counts = new Map<string, number>();
  return reads.map((read) => {
    const count = (counts.get(read.name) ?? 0) + 1;
    counts.set(read.name, count);
    return [count === 1 ? read.name : `${read.name}#${count}`, read];
  });
}

function isOutside(value: Json): boolean {
  return /\{"\$(handle|model|opaque)":/.test(JSON.stringify(value));
}

function scalarsIn(value: Json): string[] {
  const text = scalarText(value);
  if (text !== undefined) return [text];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(scalarsIn) : [];
}

function toLiteral(value: Value): string {
  if (value instanceof Source) return `Source(${repr(value.name)}, text=${repr(value.text)})`;
  if (value instanceof Dict)
    return `{${Array.from(value.entries(), ([key, item]) => `${toLiteral(key)}: ${toLiteral(item)}`).join(", ")}}`;
  if (value instanceof List || value instanceof Tuple) return `[${value.items.map(toLiteral).join(", ")}]`;
  return value instanceof ShioObject && value.repr().startsWith("<") ? "None" : repr(value);
}
