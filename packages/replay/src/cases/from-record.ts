import type { Body, JournalItem, Json } from "@shio/ledger";
import type { Classified } from "@shio/policy";
import { revive, Source } from "@shio/runtime";
import { Dict, List, repr, ShioObject, Tuple, type Value } from "@shio/values";
import { Disguise } from "./disguise.ts";
import { summaryOf } from "./judge.ts";

/** The text of a test file. `module` is the program's name as an import gives it. */
export function toCaseFile(body: Body, classified: readonly Classified[], module: string): string {
  const disguise = new Disguise(body, classified);
  const names = [...new Set(body.checks.filter(({ kind }) => kind !== "for").map(({ name }) => name))];
  const written = (value: Json, isOwn = false): string => toLiteral(revive(disguise.of(value, isOwn)));
  const journalled = (kind: JournalItem["kind"], prefix = ""): [string, string][] => {
    const items = body.journal.filter((item) => item.kind === kind && item.agent !== "" && !isOutside(item.result));
    const given = items.filter(({ error }) => kind !== "attribute" || error === null);
    return Array.from(new Set(given.map(({ name }) => name)), (name) => [
      prefix + name,
      toAnswer(
        given.filter((item) => item.name === name),
        written,
      ),
    ]);
  };
  const inputs = Object.entries(body.inputs).filter(([, input]) => !isOutside(input));
  const replies = labelled(body).map(([label, { value, cause }]): [string, string] => [
    label,
    cause === null && (value === null || typeof value === "string")
      ? repr(JSON.stringify(disguise.of(value)))
      : written(value),
  ]);
  const summaries = names.map((name): [string, string] => [
    name,
    repr(summaryOf(body.checks.filter((check) => check.name === name))),
  ]);
  const fields: [string, string | null][] = [
    ["at", repr(body.time.slice(0, 10))],
    ["jurisdiction", body.jurisdiction && repr(body.jurisdiction)],
    ["inputs", toTable(inputs.map(([name, input]) => [name, written(input)]))],
    ["replies", toTable(replies)],
    ["lookups", toTable([...journalled("lookup"), ...journalled("attribute", ".")])],
    ["actions", toTable(journalled("action"))],
    ["checks", toTable(summaries)],
    body.error
      ? ["error", repr(body.error.type)]
      : ["outcome", written(body.signoff ? { status: "PENDING", decided: body.outcome } : body.outcome, true)],
  ];
  const lines = fields.flatMap(([key, text]) => (text === null ? [] : `        "${key}": ${text},`)).join("\n");
  const imports = [
    lines.includes("datetime.") && "import datetime",
    lines.includes("Decimal(") && "from decimal import Decimal",
  ];
  return `${[...imports, `from ${module} import ${body.agent}`].filter(Boolean).join("\n")}

cases = {
    "from a record of ${body.time.slice(0, 10)}": {
        "agent": ${body.agent},
${lines}
    },
}
`;
}

/** What the calls of one host function gave: one answer if they agree, and else a function of the arguments. */
function toAnswer(calls: readonly JournalItem[], written: (value: Json) => string): string {
  const answers = calls.map(({ error, result }) => (error === null ? written(result) : 'HostError("as recorded")'));
  if (new Set(answers).size === 1 || calls[0]?.kind === "attribute") return answers[0] ?? "None";
  const pairs = new Set(calls.map((call, index) => `(${written(call.arguments)}, ${answers[index]})`));
  return `lambda *args: [answer for given, answer in [${[...pairs].join(", ")}] if given == list(args)][0]`;
}

function toTable(entries: readonly [string, string][]): string | null {
  return entries.length === 0 ? null : `{${entries.map(([key, text]) => `${repr(key)}: ${text}`).join(", ")}}`;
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

function toLiteral(value: Value): string {
  if (value instanceof Source) return `Source(${repr(value.name)}, text=${repr(value.text)})`;
  if (value instanceof Dict)
    return `{${Array.from(value.entries(), ([key, item]) => `${toLiteral(key)}: ${toLiteral(item)}`).join(", ")}}`;
  if (value instanceof List) return `[${value.items.map(toLiteral).join(", ")}]`;
  if (value instanceof Tuple) return `(${value.items.map((item) => `${toLiteral(item)},`).join(" ")})`;
  return value instanceof ShioObject && value.repr().startsWith("<") ? "None" : repr(value);
}
