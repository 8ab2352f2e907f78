import { LedgerError, showPlace } from "@shio/ledger";

export interface Address {
  /** For `pg`, without the parameters that are ours. */
  connectionString: string;
  ledger: string | null;
  /** How long to wait for a server that has gone away, for the ledger's lock, or for an answer. */
  waitMs: number;
}

const LEDGER_NAME = /^[a-z0-9][a-z0-9_.-]{0,62}$/;
const DEFAULT_WAIT = 30;
const LONGEST_WAIT = 3600;

export function parseAddress(text: string): Address {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const names = [...(url?.searchParams.keys() ?? [])];
  // An @ further on means that a password ended the host early, and would then be shown as a part of it.
  if (!url || [url.pathname, url.hash, ...names].some((part) => part.includes("@"))) {
    const hint =
      "Write postgres://user@host:port/database?ledger=NAME. Percent-encode a password, or put it in PGPASSWORD.";
    throw new LedgerError("bad_input", "this postgres:// URL cannot be read", hint);
  }
  const [ledger, wait] = [take(url, "ledger"), Number(take(url, "wait") ?? DEFAULT_WAIT)];
  if (ledger !== null && !LEDGER_NAME.test(ledger)) {
    throw new LedgerError(
      "bad_input",
      "a ledger's name is up to 63 small letters, digits, dots, hyphens and underscores",
    );
  }
  if (!(wait >= 1 && wait <= LONGEST_WAIT)) {
    throw new LedgerError("bad_input", `wait= is a number of seconds from 1 to ${LONGEST_WAIT}`);
  }
  return { connectionString: url.href, ledger, waitMs: Math.round(wait * 1000) };
}

export function ledgerOf(url: string): string {
  const { ledger } = parseAddress(url);
  if (ledger !== null) return ledger;
  throw new LedgerError("bad_input", `${showPlace(url)} names no ledger`, "Add ?ledger=NAME to the URL.");
}

function take(url: URL, parameter: string): string | null {
  const [value = null, other] = url.searchParams.getAll(parameter);
  if (other !== undefined) throw new LedgerError("bad_input", `this URL gives ${parameter}= more than once`);
  url.searchParams.delete(parameter);
  return value;
}
