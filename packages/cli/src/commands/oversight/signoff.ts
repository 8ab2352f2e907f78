import { type Body, spell } from "@shio/ledger";
import type { Decisions, Standing } from "@shio/loader/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";
import { JSON_OPTION, TRACES_OPTION, text } from "../records/ledger.ts";
import { atDesk, toTarget, wordFor } from "./desk.ts";

export const command = defineCommand({
  usage: "signoff [record]",
  summary: "List the decisions that wait for people, show one, or approve or reject it",
  options: (parser) =>
    parser.positional("record", { type: "string", describe: "A file or an id prefix; or a folder, to list" }).options({
      as: text("Who signs"),
      role: text("In which role"),
      meaning: text('What the signature means, such as "approved for payment". It stays in the ledger for ever'),
      reject: { type: "boolean", describe: "Reject instead of approving" },
      key: text("The signer's own key, from shio keygen"),
      policies: text("Policies that list who may approve (default: SHIO_POLICIES)"),
      traces: TRACES_OPTION,
      json: JSON_OPTION,
    }),
  async run({ record, as: by, role, meaning, reject, key, policies, traces, json }) {
    const { folder, id } = toTarget(record, traces);
    const isSigning = [by, role, meaning, reject, key].some((given) => given !== undefined);
    if (!isSigning)
      return atDesk(folder, {}, (decisions) => (id ? inspect(decisions, id, json) : list(decisions, json)));
    if (!id)
      throw new UsageError("a sign-off is for one record, not for a folder", "Name its file or the start of its id.");
    if (!by?.trim() || !role?.trim() || !meaning?.trim())
      throw new UsageError("a sign-off needs --as, --role and --meaning");
    return atDesk(folder, { policies }, async (decisions) => {
      const standing = await decisions.signoff(id, { by, role, meaning, reject, key });
      if (json) sayJson(standing);
      else say([heading(standing), ...progress(standing)].join("\n"));
      return 0;
    });
  },
});

async function list(decisions: Decisions, json?: boolean): Promise<ExitCode> {
  const pending = (await decisions.waiting()).filter(({ waitsFor }) => waitsFor.length > 0);
  if (json) sayJson({ pending });
  else if (pending.length === 0) say("no decision waits for sign-off");
  else
    for (const standing of pending)
      say(`${heading(standing)}  waits for ${printable(standing.waitsFor.join(" and "))}`);
  return 0;
}

async function inspect(decisions: Decisions, id: string, json?: boolean): Promise<ExitCode> {
  const { record, ...standing } = await decisions.inspect(id);
  if (json) sayJson({ ...standing, outcome: record.outcome, request: record.signoff ?? null });
  else say([heading(standing), ...request(record), ...progress(standing)].join("\n"));
  return 0;
}

function heading(standing: Standing): string {
  return `${paint("bold", wordFor(standing))} ${printable(standing.file)}`;
}

/** An approver sees the whole outcome, with its real values. */
function request({ outcome, signoff, actor }: Body): string[] {
  if (!signoff) return ["  it needs no sign-off"];
  const makers = signoff.makers.map(spell).join(", ");
  return [
    row("outcome", spell(outcome)),
    ...signoff.because.map((reason) => row("because", spell(reason))),
    row("asked by", actor ?? "nobody who is named"),
    ...(makers ? [row("makers", makers)] : []),
  ];
}

function progress({ signoffs, waitsFor, settlements, signoff, erased }: Standing): string[] {
  const isDue = signoff === "approved" && !erased && settlements.includes("ready");
  return [
    ...signoffs.map(({ approves, by, role, meaning, time }) =>
      row(approves ? "approved" : "rejected", `${by} as ${role}, ${time}: ${meaning}`),
    ),
    ...(waitsFor.length > 0 ? [row("waits for", waitsFor.join(" and "))] : []),
    ...(isDue ? [row("next", "shio settle")] : []),
  ];
}

function row(label: string, value: string): string {
  return `  ${label.padEnd(10)}${printable(value)}`;
}
