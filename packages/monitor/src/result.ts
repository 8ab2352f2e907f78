import { type Alert, alertsOf, type Thresholds } from "./alerts.ts";
import type { Figures, Waiting } from "./figures.ts";
import { sortedByName } from "./maps.ts";
import { addTo, BASELINE, type Rate } from "./quality.ts";

export type Sampled = Rate & { pass_rate: number };

/** It holds check names, rates, model identities and record file names, and no personal data. */
export interface MonitorResult {
  source: "shio monitor";
  window: [from: string, to: string];
  jurisdiction: string | null;
  decisions: number;
  flags: string[];
  alerts: Alert[];
  pending: Waiting[];
  unsettled: Waiting[];
  model_calls: { calls: number; failed: Record<string, number> };
  /** Only checks that ran in the window. */
  rates: Record<string, Sampled & { weeks: Record<string, Sampled>; before: Sampled | null }>;
}

export function toResult(figures: Figures, thresholds: Thresholds): MonitorResult {
  const { period, decisions, waiting, calls, causes } = figures;
  const alerts = alertsOf(figures, thresholds);
  return {
    source: "shio monitor",
    window: [period.from, period.to],
    jurisdiction: period.jurisdiction ?? null,
    decisions,
    flags: alerts.map(({ message }) => message),
    alerts,
    pending: waiting.filter(({ state }) => state === "PENDING"),
    unsettled: waiting.filter(({ state }) => state !== "PENDING"),
    model_calls: { calls, failed: causes.toJSON() },
    rates: ratesOf(figures),
  };
}

function ratesOf({ quality }: Figures): MonitorResult["rates"] {
  const rates: MonitorResult["rates"] = {};
  for (const [check, byWeek] of sortedByName(quality.checks())) {
    const weeks = sortedByName(byWeek).filter(([week]) => week !== BASELINE);
    if (weeks.length === 0) continue;
    const total = weeks.reduce((sum, [, rate]) => addTo(sum, rate), { passed: 0, ran: 0 });
    const before = byWeek.get(BASELINE);
    rates[check] = {
      ...sampled(total),
      weeks: Object.fromEntries(weeks.map(([week, rate]) => [week, sampled(rate)])),
      before: before ? sampled(before) : null,
    };
  }
  return rates;
}

function sampled({ passed, ran }: Rate): Sampled {
  return { pass_rate: passed / ran, passed, ran };
}
