import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { LedgerError } from "../error.ts";
import { showPlace } from "../store/place.ts";
import type { Reader, Store } from "../store/store.ts";
import { codeOf } from "./folder/files.ts";

/** What `@shio/postgres` exports. */
export interface Postgres {
  PostgresStore: new (url: string) => Store;
  PostgresSnapshot: new (url: string) => Reader;
  createSchema(url: string): Promise<{ version: number; created: boolean }>;
  SCHEMA_SQL: string;
}

/** Not written in the import, so that no bundler takes it in. */
const PACKAGE = "@shio/postgres";

/** The package that keeps ledgers at this URL. */
export async function driverFor(url: string): Promise<Postgres> {
  if (/^postgres(ql)?:\/\//i.test(url)) return loadPostgres();
  const hint = "Name a folder, or write postgres://user@host/database?ledger=NAME.";
  throw new LedgerError("bad_input", `${showPlace(url)} is not a postgres:// URL`, hint);
}

/** From beside Shio or else, for a command that was installed globally, from the current project. */
export async function loadPostgres(): Promise<Postgres> {
  try {
    return await import(/* @vite-ignore */ PACKAGE);
  } catch (error) {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    return import(/* @vite-ignore */ inProject());
  }
}

function inProject(): string {
  try {
    return pathToFileURL(createRequire(join(process.cwd(), "/")).resolve(PACKAGE)).href;
  } catch {
    const hint = `Run "npm pack -w ${PACKAGE}" in a checkout of Shio, then "npm install" the file that it writes.`;
    throw new LedgerError("unsupported", `a ledger in PostgreSQL needs ${PACKAGE}, which is not installed`, hint);
  }
}
