import { LedgerError } from "@shio/ledger";
import pg from "pg";

/** SQLSTATEs of a server that is lost, stopping, starting, full or no longer the primary, and of a deadlock. */
const PASSING = /^(08|57P0|53300|25P03|25006|40P01)/;
/** SQLSTATEs of a key that is taken, a failure to serialise, a standby, and a missing schema or right. */
const BEFORE_COMMIT = /^(23505|40001|25006|3F000|42)/;
/** PgBouncer gives every error of its own the state 08P01, a wrong password too. */
const LASTING = /authentication|no such (user|database)|unsupported startup/i;
/** How `pg` says so, before the server has had a chance to. */
const NO_PASSWORD = /client password must be a/;

const HINTS: [state: RegExp, hint: string][] = [
  [/^(3F000|42P01)/, "Create Shio's schema there with shio schema URL."],
  [
    /^42501/,
    "Reading needs the role DATABASE_shio_read, writing DATABASE_shio_append, and erase, migrate and retention DATABASE_shio_erase. shio schema needs CREATEROLE.",
  ],
  [/^28/, "Check the user, and the password in the URL or in PGPASSWORD."],
  [/^25006/, "Writers must connect to the primary."],
];

/** A failure of the server or of the connection. It never holds the password, nor what was being stored. */
export class Failure extends LedgerError {
  /** The SQLSTATE, if the server gave one. */
  readonly state: string;
  /** Whether a new connection may do better. */
  readonly passing: boolean;

  constructor(error: unknown, database: string) {
    const { state, words } = describe(error);
    if (state === "55P03") super("busy", `another writer has held ${database} for too long`, "Try again.");
    else super("storage", `cannot use ${database}: ${words}`, HINTS.find(([pattern]) => pattern.test(state))?.[1]);
    this.state = state;
    this.passing = (state === "" || PASSING.test(state)) && !LASTING.test(words);
  }
}

function describe(error: unknown): { state: string; words: string } {
  if (error instanceof pg.DatabaseError) return { state: error.code ?? "", words: error.message };
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  const words = cause instanceof Error ? cause.message : String(cause);
  if (NO_PASSWORD.test(words)) return { state: "28P01", words: "it asks for a password, and none was given" };
  return { state: "", words };
}

export function isPassing(error: unknown): boolean {
  return error instanceof Failure && error.passing;
}

/** Whether a statement that is its own transaction certainly had no effect. Any other error may have come after its commit. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Failure && BEFORE_COMMIT.test(error.state);
}
