import { Failure, OVERFLOW, toOneLine } from "./failure.ts";
import { pick, pickText } from "./json.ts";

/** A provider's "no". `body` is its JSON, or its text if that was not JSON. */
export interface Rejection {
  status: number;
  body: unknown;
  header(name: string): string | null;
}

interface Circumstances {
  now: number;
  /** Whether the request carried a schema. */
  structured: boolean;
  /** To be blanked out of the provider's words. Null when they are unknown: the words are then left out. */
  secrets: readonly string[] | null;
  keyAdvice: string;
}

const TOO_LONG = /context[ _](?:length|size|window)|prompt is too long|exceeds the maximum number of tokens/i;
const SCHEMA_REJECTED = /response_?format|schema|output_config|structured|grammar/i;
const OUT_OF_CREDIT = /insufficient_quota|enforced_spend_limit_reached/;

/** Providers put an error under `error`, under its first choice, at the top level, or in a list of one. */
export function errorIn(body: unknown): unknown {
  return pick(body, "error") ?? pick(body, 0, "error") ?? pick(body, "choices", 0, "error") ?? undefined;
}

export function wordsOf(body: unknown): string {
  const error = errorIn(body) ?? body;
  return typeof error === "string" ? error : (pickText(error, "message") ?? pickText(error, "detail") ?? "");
}

export function toRejectionFailure(rejection: Rejection, circumstances: Circumstances): Failure {
  const { body } = rejection;
  const error = errorIn(body) ?? body;
  const code = pick(error, "code");
  const status = rejection.status < 300 && typeof code === "number" ? code : rejection.status;
  const words = wordsOf(body);
  const labels = [code, pick(error, "type"), pick(error, "param"), pick(error, "details", "error_code")];
  const clues = [words, ...labels.filter((label) => typeof label === "string")].join(" ");
  const said = circumstances.secrets ? quote(words, circumstances.secrets) : "";
  const failure = (message: string): Failure => new Failure("transport", message);

  // A provider's words about a key may hold a part of it.
  if (status === 401 || status === 403)
    return failure(`access was denied (HTTP ${status}); ${circumstances.keyAdvice}`);
  if (status >= 300 && status < 400) return failure(`the server redirects (HTTP ${status}); give its final address`);
  if (status === 413 || (status !== 429 && TOO_LONG.test(clues))) return OVERFLOW;
  if (OUT_OF_CREDIT.test(clues)) return failure("the account has no credit left; see the provider's billing page");
  if (circumstances.structured && (status === 400 || status === 422) && SCHEMA_REJECTED.test(clues)) {
    return failure(`the provider rejects structured output${said}; pass structured=False`);
  }
  if (status === 404) return failure(`not found (HTTP 404)${said}; check the model's name and the address`);
  const isPassing = status === 408 || status === 409 || status === 429 || status >= 500;
  const advice = isPassing ? "try again later" : "check the model's options";
  const retry = rejection.header("x-should-retry") ?? String(isPassing);
  const afterMs = retryAfterMs(rejection, circumstances.now);
  const message = `the provider answered with an error (HTTP ${status})${said}; ${advice}`;
  return new Failure("transport", message, retry === "true" ? { afterMs } : undefined);
}

function quote(words: string, secrets: readonly string[]): string {
  const line = toOneLine(secrets.reduce((text, secret) => text.replaceAll(secret, "***"), words));
  return line === "" || line.startsWith("<") ? "" : `: "${line}"`;
}

/** A failure's message without the provider's own words, which may repeat the prompt. */
export function withoutQuote(message: string): string {
  return message.replace(/: ".*"| with '.*'/, "");
}

function retryAfterMs({ header }: Rejection, now: number): number | undefined {
  const after = header("retry-after") ?? "";
  const readings = [
    Number.parseFloat(header("retry-after-ms") ?? ""),
    Number(after || "none") * 1000,
    Date.parse(after) - now,
  ];
  const ms = readings.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}
