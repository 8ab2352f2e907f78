import type { Unfinished } from "@shio/ledger";
import { daysBetween } from "./calendar.ts";
import type { Figures, Waiting } from "./figures.ts";
import { sortedByName } from "./maps.ts";
import { addTo, type Rate, type Weights } from "./quality.ts";

export interface Thresholds {
  /** In milliseconds. */
  now: number;
  pendingDays: number;
  /** A rate over fewer results than this is compared with nothing. */
  minSample: number;
}

export const DEFAULTS = { days: 28, baselineWeeks: 8, pendingDays: 3, minSample: 5 };

/** A run with no record may still be under way for this long. */
const LONGEST_RUN_MS = 3_600_000;

export type Alert = { message: string } & (
  | {
      kind: "check_drop";
      check: string;
      week: string;
      pass_rate: number;
      ran: number;
      before: number;
      ran_before: number;
    }
  | { kind: "model_weights"; model: string; served: string[]; before: string[] }
  | { kind: "model_failures"; rate: number; failed: number; calls: number }
  | { kind: "pending_signoff" | "unsettled" | "unknown_settlement"; record: string; days: number }
  | { kind: "unfinished"; decision: string }
  | { kind: "unreadable"; records: number }
);

export function alertsOf(figures: Figures, thresholds: Thresholds): Alert[] {
  return [
    ...sortedByName(figures.quality.checks()).flatMap(([check, weeks]) => drops(check, weeks, thresholds.minSample)),
    ...[...figures.quality.weights()].flatMap(([model, weights]) => swaps(model, weights)),
    ...failures(figures),
    ...figures.waiting.flatMap((waiting) => overdue(waiting, thresholds)),
    ...figures.unfinished.flatMap((run) => abandoned(run, figures, thresholds)),
    ...lost(figures),
  ];
}

/** With decimals only where a whole number would read as none or as all. */
export function percent(part: number, whole: number): string {
  const share = (100 * part) / whole;
  return `${Number(share.toFixed(share < 1 || share > 99 ? 2 : 0))}%`;
}

/** Each week against all before it. */
function drops(check: string, weeks: ReadonlyMap<string, Rate>, minSample: number): Alert[] {
  const alerts: Alert[] = [];
  const before = { passed: 0, ran: 0 };
  for (const [week, rate] of sortedByName(weeks)) {
    const isSample = Math.min(rate.ran, before.ran) >= minSample;
    if (isSample && hasFallen(rate, before)) alerts.push(toDrop(check, week, rate, before));
    addTo(before, rate);
  }
  return alerts;
}

/** In whole numbers, so that a fall of exactly ten points is not flagged. */
function hasFallen({ passed, ran }: Rate, before: Rate): boolean {
  return 10 * (before.passed * ran - passed * before.ran) > ran * before.ran;
}

function toDrop(check: string, week: string, { passed, ran }: Rate, before: Rate): Alert {
  const fall = `${percent(passed, ran)} in ${week}, down from ${percent(before.passed, before.ran)} before it`;
  const message = `${check}: pass rate ${fall} (${passed} of ${ran}; ${before.passed} of ${before.ran})`;
  const rates = { pass_rate: passed / ran, ran, before: before.passed / before.ran, ran_before: before.ran };
  return { kind: "check_drop", check, week, ...rates, message };
}

function swaps(model: string, { during, before }: Weights): Alert[] {
  const isNew = before.size > 0 && [...during].some((served) => !before.has(served));
  if (during.size < 2 && !isNew) return [];
  const all = [...new Set([...before, ...during])].map(shortened);
  const message = `${model} was served with different weights: ${all.join(", then ")}`;
  return [{ kind: "model_weights", model, served: [...during], before: [...before], message }];
}

/** A digest is shown as `ollama list` shows it. */
function shortened(served: string): string {
  return /^[0-9a-f]{64}$/.test(served) ? served.slice(0, 12) : served;
}

function failures({ calls, causes }: Figures): Alert[] {
  const failed = [...causes.values()].reduce((sum, count) => sum + count, 0);
  if (20 * failed <= calls) return [];
  const message = `${percent(failed, calls)} of model calls gave no usable answer (${failed} of ${calls})`;
  return [{ kind: "model_failures", rate: failed / calls, failed, calls, message }];
}

/** An UNKNOWN settlement needs a person at once. */
function overdue({ file, since, state, roles }: Waiting, { now, pendingDays }: Thresholds): Alert[] {
  const age = daysBetween(Date.parse(since), now);
  if (state !== "UNKNOWN" && age <= pendingDays) return [];
  const days = Math.floor(age);
  const alerts = {
    UNKNOWN: ["unknown_settlement", `${file}: its action may or may not have happened`],
    PENDING: ["pending_signoff", `${file} has waited ${days} days for ${roles.join(" and ")}`],
    UNSETTLED: ["unsettled", `${file} was decided ${days} days ago, and its action has not been taken`],
  } as const;
  const [kind, message] = alerts[state];
  return [{ kind, record: file, days, message }];
}

/** No entry closes such a run, so it is flagged only in the period in which it began. */
function abandoned({ id, time }: Unfinished, { period }: Figures, { now }: Thresholds): Alert[] {
  const date = time.slice(0, 10);
  if (date < period.from || date > period.to || now - Date.parse(time) < LONGEST_RUN_MS) return [];
  return [{ kind: "unfinished", decision: id, message: `decision ${id} began an action, and has no record` }];
}

function lost({ unreadable: records }: Figures): Alert[] {
  if (records === 0) return [];
  const message = `${records} of the ledger's records are missing or edited: run shio verify`;
  return [{ kind: "unreadable", records, message }];
}
