import type { ReadItem } from "@shio/ledger";
import { type ReadRecord, readRecords } from "@shio/ledger/node";
import { addLabel, labelsOf } from "@shio/replay/node";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say } from "../../terminal.ts";
import { AS_OPTION, TRACES_OPTION, text, toActor } from "../records/ledger.ts";

export const LABELS_OPTION = text("The file of labels (default: labels.jsonl, beside the records or, for a URL, here)");

export const command = defineCommand({
  usage: "label <record> [reading]",
  summary: "Mark a reading right or wrong, for training",
  options: (parser) =>
    parser
      .positional("record", { type: "string", demandOption: true, describe: "A file or an id prefix" })
      .positional("reading", { type: "string", describe: "Its name, or NAME#2 for the second of that name" })
      .options({
        right: { type: "boolean", conflicts: "wrong", describe: "It is right, whatever the checks found" },
        wrong: { type: "boolean", describe: "It is wrong, whatever the checks found" },
        as: AS_OPTION,
        traces: TRACES_OPTION,
        labels: LABELS_OPTION,
      }),
  async run({ record, reading, right = false, wrong, as, traces, labels }) {
    if (!right && !wrong) throw new UsageError("say whether it is --right or --wrong");
    const { place, body } = await onlyRecord(record, traces);
    const names = namesOf(body.reads);
    const name = reading ?? (names.length === 1 ? names[0] : undefined);
    if (name === undefined || !names.includes(name)) {
      throw new UsageError("name one of the record's readings", `It has ${names.join(", ") || "none"}.`);
    }
    const file = labels ?? labelsOf(place);
    const time = new Date().toISOString();
    addLabel(file, { decision: body.id, read: names.indexOf(name), right, by: toActor(as), time });
    say(printable(`labelled ${name} ${right ? "right" : "wrong"}, in ${file}`));
    return 0;
  },
});

async function onlyRecord(target: string, folder: string | undefined): Promise<ReadRecord> {
  const found: ReadRecord[] = [];
  for await (const each of readRecords([target], { folder })) if (found.push(each) > 1) break;
  const [only, other] = found;
  if (!only || other) throw new UsageError("a label is for one record");
  return only;
}

function namesOf(reads: readonly ReadItem[]): string[] {
  return reads.map((read) => {
    const alike = reads.filter(({ name }) => name === read.name);
    return alike.length > 1 ? `${read.name}#${alike.indexOf(read) + 1}` : read.name;
  });
}
