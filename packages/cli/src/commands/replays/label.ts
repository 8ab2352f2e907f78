import { isUrl } from "@shio/ledger";
import { readRecords } from "@shio/ledger/node";
import { addLabel } from "@shio/replay/node";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say } from "../../terminal.ts";
import { AS_OPTION, TRACES_OPTION, toStaff } from "../records/ledger.ts";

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
      }),
  async run({ record, reading, right = false, wrong, as, traces }) {
    if (!right && !wrong) throw new UsageError("say whether it is --right or --wrong");
    const found = [];
    for await (const each of readRecords([record], { folder: traces })) if (found.push(each) > 1) break;
    const [only, other] = found;
    if (!only || other) throw new UsageError("a label is for one record");
    if (isUrl(only.place)) {
      throw new UsageError(
        "labels are kept in the folder that is trained on",
        "Copy the ledger into one with shio export.",
      );
    }
    const { id, reads } = only.body;
    const names = reads.map((each) => {
      const alike = reads.filter(({ name }) => name === each.name);
      return alike.length > 1 ? `${each.name}#${alike.indexOf(each) + 1}` : each.name;
    });
    const read = reading === undefined && names.length === 1 ? 0 : names.indexOf(reading ?? "");
    if (read < 0)
      throw new UsageError(
        "name one of the record's readings",
        names.length > 0 ? `It has ${names.join(", ")}.` : "It has none.",
      );
    addLabel(only.place, {
      decision: id,
      read,
      right,
      by: toStaff({ as, reason: "label" }).by,
      time: new Date().toISOString(),
    });
    say(`labelled ${printable(names[read] ?? "")} ${right ? "right" : "wrong"}`);
    return 0;
  },
});
