import { existsSync } from "node:fs";
import { basename } from "node:path";
import { isUrl } from "@shio/ledger";
import { holdsLedger, nodeCryptography, readingLedger, readRecords } from "@shio/ledger/node";
import {
  addDays,
  DEFAULTS,
  dateOf,
  Figures,
  headlineOf,
  type MonitorResult,
  percent,
  survey,
  toMetrics,
  toResult,
  toWebhookBody,
} from "@shio/monitor";
import { defineCommand, UsageError } from "../../command.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";
import { FOLDER, toDate } from "../policies/options.ts";
import { JSON_OPTION, text } from "../records/ledger.ts";
import { progress } from "../records/report.ts";
import { toWebhook } from "./webhook.ts";

export const command = defineCommand({
  usage: "monitor [folder]",
  summary: "Flag falling pass rates, changed weights, outages and decisions that wait",
  options: (parser) =>
    parser.positional("folder", FOLDER).options({
      since: text("The window's first day (default: 28 days, ending with the last)"),
      until: { ...text("Its last day (default: today)"), alias: "today" },
      "baseline-weeks": count("How many weeks before it count as before", DEFAULTS.baselineWeeks),
      "pending-days": count("How long a decision may wait", DEFAULTS.pendingDays),
      "min-sample": count("The fewest results that make a rate", DEFAULTS.minSample),
      jurisdiction: text("Cover only this jurisdiction"),
      webhook: text("POST the result here when anything is flagged. SHIO_WEBHOOK_SECRET signs it"),
      "webhook-timeout": count("In seconds", 20),
      "always-post": { type: "boolean", implies: "webhook", describe: "POST on every run, as a heartbeat" },
      "exit-code": { type: "boolean", describe: "Exit with 1 when anything is flagged" },
      prometheus: { type: "boolean", conflicts: "json", describe: "Print the figures as metrics" },
      json: JSON_OPTION,
    }),
  async run(args) {
    const { baselineWeeks, pendingDays, minSample, jurisdiction } = args;
    const post =
      args.webhook === undefined
        ? undefined
        : toWebhook(args.webhook, process.env.SHIO_WEBHOOK_SECRET, args.webhookTimeout);
    const now = Date.now();
    const to = args.until === undefined ? dateOf(now) : toDate(args.until);
    const from = args.since === undefined ? addDays(to, 1 - DEFAULTS.days) : toDate(args.since);
    if (from > to) throw new UsageError(`--since ${from} is after the window's last day, ${to}`);
    const figures = new Figures({ from, to, baselineWeeks, jurisdiction });
    await addFolder(figures, args.folder);
    checkJurisdiction(figures);
    const result = toResult(figures, { now, pendingDays, minSample: Math.max(1, minSample) });
    if (args.prometheus) process.stdout.write(toMetrics(result));
    else if (args.json) sayJson(result);
    else say(toLines(result).join("\n"));
    if (result.flags.length > 0 || args.alwaysPost) await post?.(toWebhookBody(result));
    return args.exitCode && result.flags.length > 0 ? 1 : 0;
  },
});

function count(describe: string, fallback: number) {
  const coerce = (value: number): number => {
    if (value >= 0 && value <= 10_000) return value;
    throw new UsageError("an option that takes a count was given something other than a number from 0 to 10,000");
  };
  return { type: "number", default: fallback, requiresArg: true, describe, coerce } as const;
}

async function addFolder(figures: Figures, folder: string): Promise<void> {
  if (!isUrl(folder) && !holdsLedger(folder)) {
    if (!existsSync(folder)) throw new UsageError(`there is no folder ${folder}`);
    for await (const { file, record } of readRecords([folder])) {
      // Only the ledger knows what waits, so without it all would seem well.
      if (record.integrity)
        throw new UsageError(
          `${folder} holds signed records, but no ledger`,
          "Name the folder with their ledger.jsonl.",
        );
      figures.add({ file: basename(file), body: record.body, decision: null });
    }
    return;
  }
  const { show, clear } = progress();
  await readingLedger(folder, (store) => survey(figures, store, nodeCryptography, show)).finally(clear);
}

/** A misspelt one would give an empty window, with nothing flagged. */
function checkJurisdiction({ period: { jurisdiction }, places }: Figures): void {
  if (jurisdiction === undefined || places.size === 0 || places.has(jurisdiction)) return;
  const named = [...places]
    .filter((place) => place !== null)
    .sort()
    .join(", ");
  throw new UsageError(`no record is of the jurisdiction ${jurisdiction}`, `The records name: ${named || "none"}.`);
}

function toLines(result: MonitorResult): string[] {
  const rates = Object.entries(result.rates).map(
    ([check, { passed, ran }]) =>
      `  ${percent(passed, ran).padStart(6)} of ${String(ran).padEnd(7)} ${printable(check)}`,
  );
  return [
    printable(headlineOf(result)),
    ...result.flags.map((flag) => `  ${paint("red", "FLAG")} ${printable(flag)}`),
    ...(rates.length > 0 ? ["pass rates:", ...rates] : []),
  ];
}
