import type { JSX } from "preact";
import type { Loading } from "./api.ts";

const GOOD = ["VERIFIED", "passed", "APPROVED", "SETTLED"];
const BAD = ["FAILED", "failed", "UNKNOWN", "REJECTED", "UNREADABLE"];

export function Badge({ word }: { word: string }): JSX.Element | null {
  return word ? (
    <span class={`badge ${GOOD.includes(word) ? "good" : BAD.includes(word) ? "bad" : "open"}`}>{word}</span>
  ) : null;
}

export function Pending({ loading, doing = "Loading…" }: { loading: Loading<unknown>; doing?: string }): JSX.Element {
  return loading.error ? (
    <p role="alert" class="error">
      {loading.error}
    </p>
  ) : (
    <p class="quiet">{doing}</p>
  );
}

export function Lines({ lines, tone = "" }: { lines: readonly string[]; tone?: string }): JSX.Element {
  return (
    <ul class={`lines ${tone}`}>
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

export function when(time: string): string {
  return time && `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}
