import { type Body, type CheckItem, type JournalItem, type Json, type ReadItem, showPlace, spell } from "@shio/ledger";
import { DEFAULT_FOLDER, readRecords } from "@shio/ledger/node";
import { defineCommand, UsageError } from "../../command.ts";
import { JsonList } from "../../json-list.ts";
import { type Colour, paint, printable, say } from "../../terminal.ts";

const WIDEST_VALUE = 200;

export const command = defineCommand({
  usage: "show [records..]",
  summary: "Show each run's readings, checks and outcome",
  options: (parser) =>
    parser
      .positional("records", { type: "string", array: true, describe: "Files, folders or id prefixes" })
      .option("traces", {
        type: "string",
        default: DEFAULT_FOLDER,
        describe: "The folder or URL in which ids are looked up",
      })
      .option("sealed", { type: "boolean", describe: "Leave the vault shut" })
      .option("json", { type: "boolean", describe: "Print the records as JSON" }),
  async run({ records = [], traces, sealed, json }) {
    const targets = records.length > 0 ? records : [traces];
    const shown = new JsonList();
    let count = 0;
    for await (const found of readRecords(targets, { folder: traces, vaultKey: process.env.SHIO_VAULT_KEY })) {
      const body = sealed ? found.record.body : found.body;
      const receipts = sealed ? [] : found.receipts;
      if (json) shown.add({ file: found.file, erased: found.erased, ...body, receipts });
      else say([...(count > 0 ? [""] : []), ...toLines(body, found.erased), ...receipts.map(receiptRow)].join("\n"));
      count++;
    }
    if (count === 0)
      throw new UsageError(`there are no records in ${targets.map(showPlace).join(", ")}`, "'shio run' writes them.");
    if (json) shown.end();
    return 0;
  },
});

function toLines(body: Body, erased: boolean): string[] {
  const heading = `${printable(body.agent)}  ${printable(body.id.slice(0, 12))}  ${printable(body.time)}`;
  return [
    paint("bold", heading) + (erased ? "  (erased)" : ""),
    ...body.reads.map((read) => readRow(read, body)),
    ...body.checks.map((check) => checkRow(check, body)),
    ...body.journal.filter(({ kind }) => kind === "action").map(actionRow),
    ...body.reasons.map(({ code, text: reason }) => row("yellow", "reason", reason ? `${code}: ${reason}` : code)),
    endingRow(body),
    ...(body.signoff
      ? [row("yellow", "sign-off", `asked of ${body.signoff.roles.join(" and ")}; shio signoff says where it stands`)]
      : []),
  ];
}

function endingRow({ error, status, outcome }: Body): string {
  if (!error) return row("bold", "outcome", text(outcome));
  const place = error.file === null ? "" : ` (${error.file}:${error.line})`;
  return row("red", status.toUpperCase(), `${error.type}: ${text(error.message)}${place}`);
}

function readRow(read: ReadItem, body: Body): string {
  const value = read.cause ? `null (${read.cause}): ${text(read.error)}` : text(read.value);
  return row(read.cause ? "red" : "dim", "read", `${label(read, body)} by ${read.model.name} = ${value}`);
}

function checkRow(check: CheckItem, body: Body): string {
  const name = label(check, body);
  if (check.skipped) return row("dim", "skipped", name);
  if (check.kind === "when" && check.detail === null)
    return row("dim", "when", `${name} = ${check.passed ? "True" : "False"}`);
  if (check.passed) return row("green", "passed", name);
  return row("red", "FAILED", check.detail === null ? name : `${name}: ${text(check.detail)}`);
}

function actionRow({ name, error }: JournalItem): string {
  return row("yellow", "action", error === null ? name : `${name} failed: ${text(error)}`);
}

function receiptRow(receipt: Json): string {
  return row("dim", "receipt", text(receipt));
}

function row(colour: Colour, word: string, rest: string): string {
  return `  ${paint(colour, printable(word).padEnd(9))} ${printable(rest)}`;
}

function label({ agent, name, key }: ReadItem | CheckItem, body: Body): string {
  const path = agent === body.agent ? name : `${agent.slice(body.agent.length + 1)}.${name}`;
  return key === null ? path : `${path}[${text(key)}]`;
}

function text(value: Json): string {
  const whole = spell(value);
  return whole.length > WIDEST_VALUE ? `${whole.slice(0, WIDEST_VALUE)}…` : whole;
}
