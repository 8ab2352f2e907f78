import type { Settled } from "@shio/loader/node";
import { defineCommand, UsageError } from "../../command.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";
import { AS_OPTION, JSON_OPTION, TRACES_OPTION, text, toStaff } from "../records/ledger.ts";
import { atDesk, toTarget, wordFor } from "./desk.ts";

export const command = defineCommand({
  usage: "settle [record]",
  summary: "Take the actions of approved decisions, each at most once",
  options: (parser) =>
    parser
      .positional("record", { type: "string", describe: "A file, an id prefix, or a folder for all in it" })
      .options({
        program: text("The program, if its host code is no longer where the record says"),
        resolve: {
          type: "string",
          choices: ["happened", "not-happened"],
          describe: "What became of an UNKNOWN action",
        },
        reason: { ...text("How you know. It stays in the ledger for ever"), implies: "resolve" },
        item: { type: "number", describe: "Which action of a list to resolve", implies: "resolve" },
        policies: text("Policies that list who may approve (default: SHIO_POLICIES)"),
        as: AS_OPTION,
        traces: TRACES_OPTION,
        json: JSON_OPTION,
      }),
  async run(args) {
    const { folder, id } = toTarget(args.record, args.traces);
    const { program, policies, resolve, item, json } = args;
    if (resolve && !id) throw new UsageError("--resolve is for one record, not for a folder");
    return atDesk(folder, { program, policies, actor: args.as }, async (decisions) => {
      if (resolve && id) {
        const standing = await decisions.resolve(id, { ...toStaff(args), happened: resolve === "happened", item });
        if (json) sayJson(standing);
        else say(`${wordFor(standing)} ${printable(standing.file)}`);
        return 0;
      }
      const results = await decisions.settle(id ? [id] : undefined);
      if (json) sayJson({ records: results.map(withoutReceipts) });
      else say(results.length > 0 ? results.flatMap(toLines).join("\n") : "nothing is waiting to be settled");
      return results.some(({ refused, settlements }) => refused !== null || settlements.includes("unknown")) ? 1 : 0;
    });
  },
});

/** What a bank answers may hold personal data, so it stays in the vault. */
function withoutReceipts({ attempts, ...rest }: Settled): object {
  return { ...rest, attempts: attempts.map(({ id, ok }) => ({ id, ok })) };
}

function toLines(result: Settled): string[] {
  const { file, refused, attempts, settlements } = result;
  if (refused !== null)
    return [`${paint("red", "REFUSED")}: ${printable(refused.includes(file) ? refused : `${file}: ${refused}`)}`];
  const word = wordFor(result);
  const remark =
    word === "FINAL" || word === "APPROVED"
      ? "  it calls for no action"
      : word === "SETTLED" && attempts.length === 0
        ? "  already"
        : "";
  const unknown = settlements.flatMap((state, index) => (state === "unknown" ? index : []));
  return [
    `${paint(word === "UNKNOWN" ? "red" : "green", word)} ${printable(file)}${remark}`,
    ...attempts
      .filter(({ ok }) => !ok)
      .map(({ id }) => `  the action for ${id} raised an error; shio show gives its words`),
    ...unknown.map((index) => {
      const which = settlements.length > 1 ? ` --item ${index}` : "";
      return `  find out whether it happened, then: shio settle RECORD${which} --resolve happened|not-happened --reason "..."`;
    }),
  ];
}
