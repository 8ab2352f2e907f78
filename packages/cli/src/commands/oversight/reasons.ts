import { type Body, showPlace } from "@shio/ledger";
import { DEFAULT_FOLDER, readRecords } from "@shio/ledger/node";
import { defineCommand, UsageError } from "../../command.ts";
import { JsonList } from "../../json-list.ts";
import { printable, say } from "../../terminal.ts";
import { JSON_OPTION, RECORDS, TRACES_OPTION } from "../records/ledger.ts";

export const command = defineCommand({
  usage: "reasons <records..>",
  summary: "Show the reason codes of decisions, and the text that the customer is given",
  options: (parser) => parser.positional("records", RECORDS).options({ traces: TRACES_OPTION, json: JSON_OPTION }),
  async run({ records, traces = DEFAULT_FOLDER, json }) {
    const found = new JsonList("records");
    let count = 0;
    for await (const { file, body } of readRecords(records, { folder: traces })) {
      if (json) found.add({ file, id: body.id, reasons: body.reasons, undetermined: body.undetermined });
      else say([file, ...toLines(body)].map(printable).join("\n"));
      count++;
    }
    if (count === 0) throw new UsageError(`there are no records in ${records.map(showPlace).join(", ")}`);
    if (json) found.end();
    return 0;
  },
});

function toLines({ reasons, undetermined }: Body): string[] {
  return [
    reasons.length > 0 ? "  reasons:" : "  reasons: none",
    ...reasons.map(({ code, text }) => `    ${code}${text === null ? "" : `: ${text}`}`),
    ...(undetermined.length > 0 ? [`  undetermined, for want of an answer: ${undetermined.join(", ")}`] : []),
  ];
}
