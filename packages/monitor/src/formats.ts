import type { MonitorResult } from "./result.ts";

const MOST_FLAGS_IN_TEXT = 30;

export function headlineOf({ window: [from, to], decisions, flags, jurisdiction }: MonitorResult): string {
  const seen =
    decisions === 0
      ? "the window is empty: no decisions"
      : `${decisions.toLocaleString("en")} decision${decisions === 1 ? "" : "s"}`;
  return `${from} to ${to}${jurisdiction ? ` in ${jurisdiction}` : ""}: ${seen}, ${flags.length === 0 ? "nothing" : flags.length} flagged`;
}

/** The result with a `text`, which is all that a Slack incoming webhook reads. */
export function toWebhookBody(result: MonitorResult): string {
  const more = result.flags.length - MOST_FLAGS_IN_TEXT;
  const lines = [
    `shio monitor, ${headlineOf(result)}`,
    ...result.flags.slice(0, MOST_FLAGS_IN_TEXT).map((flag) => `• ${flag}`),
  ];
  const text = [...lines, ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
  return JSON.stringify({
    text: text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
    ...result,
  });
}

/** In Prometheus's text format. Each is a gauge over the window. */
export function toMetrics({ decisions, rates, model_calls, pending, unsettled, alerts }: MonitorResult): string {
  const checks = (part: "passed" | "ran"): [string, number][] =>
    Object.entries(rates).map(([check, rate]) => [label("check", check), rate[part]]);
  const kinds = [
    "check_drop",
    "model_weights",
    "model_failures",
    "pending_signoff",
    "unsettled",
    "unknown_settlement",
    "unfinished",
    "unreadable",
  ];
  return [
    gauge("decisions", "Decisions in the window", [["", decisions]]),
    gauge("check_results", "Times that a check ran", checks("ran")),
    gauge("check_passes", "Times that a check passed", checks("passed")),
    gauge("model_calls", "Model calls", [["", model_calls.calls]]),
    gauge(
      "model_failures",
      "Model calls with no usable answer",
      Object.entries(model_calls.failed).map(([cause, count]) => [label("cause", cause), count]),
    ),
    gauge("pending_signoffs", "Decisions that wait for sign-off", [["", pending.length]]),
    gauge("unsettled", "Decisions whose action is not taken, or UNKNOWN", [["", unsettled.length]]),
    gauge(
      "alerts",
      "Alerts",
      kinds.map((kind) => [label("kind", kind), alerts.filter((alert) => alert.kind === kind).length]),
    ),
  ].join("");
}

function gauge(name: string, help: string, samples: [labels: string, value: number][]): string {
  return [
    `# HELP shio_${name} ${help}`,
    `# TYPE shio_${name} gauge`,
    ...samples.map(([labels, value]) => `shio_${name}${labels} ${value}`),
    "",
  ].join("\n");
}

function label(name: string, value: string): string {
  return `{${name}="${value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"}`;
}
