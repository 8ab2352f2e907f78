// The statements that read one ledger's rows.

import { isVaultName } from "@shio/ledger";
import type { Query } from "./database.ts";

export type Table = "shio.files" | "shio.vaults";

export const TABLES: Table[] = ["shio.files", "shio.vaults"];

export function tableOf(name: string): Table {
  return isVaultName(name) ? "shio.vaults" : "shio.files";
}

/*
 * Each look-up is a lateral join with its own OFFSET or LIMIT. That makes it one probe of an index for each key,
 * whatever the planner believes of a table that has grown since it was last analysed.
 */

export async function selectEntries(query: Query, ledger: string, ids: string[]): Promise<Map<string, string[]>> {
  const found = new Map(ids.map((id): [string, string[]] => [id, []]));
  if (ids.length === 0) return found;
  const rows = await query<{ id: string; line: string }>(
    `SELECT id, line FROM unnest($2::text[]) AS id, LATERAL (
      SELECT ledger, position, line FROM shio.entries WHERE decision = id OFFSET 0
    ) AS found WHERE ledger = $1 ORDER BY position`,
    [ledger, [...found.keys()]],
  );
  for (const { id, line } of rows) found.get(id)?.push(line);
  return found;
}

/** Leaves out the names that the table lacks. */
export async function selectFiles(
  query: Query,
  ledger: string,
  table: Table,
  names: string[],
): Promise<Map<string, Uint8Array>> {
  const rows = await query<{ wanted: string; content: Buffer }>(
    `SELECT wanted, content FROM unnest($2::text[]) AS wanted, LATERAL (
      SELECT content FROM ${table} WHERE ledger = $1 AND name = wanted ORDER BY position DESC LIMIT 1
    ) AS found`,
    [ledger, names],
  );
  return new Map(rows.map(({ wanted, content }) => [wanted, content]));
}

export async function selectPresent(query: Query, ledger: string, names: string[]): Promise<Map<string, boolean>> {
  const present = new Map(names.map((name) => [name, false]));
  for (const table of TABLES) {
    const own = names.filter((name) => tableOf(name) === table);
    if (own.length === 0) continue;
    const rows = await query<{ wanted: string }>(
      `SELECT wanted FROM unnest($2::text[]) AS wanted, LATERAL (
        SELECT FROM ${table} WHERE ledger = $1 AND name = wanted LIMIT 1
      ) AS found`,
      [ledger, own],
    );
    for (const { wanted } of rows) present.set(wanted, true);
  }
  return present;
}
