// The one statement that stores a batch. It checks for itself all that the batch was built on, so it can also be a
// whole transaction.

import { type Batch, decisionOf, isVaultName } from "@shio/ledger";
import type { Query } from "./database.ts";
import type { Packer } from "./packer.ts";
import { TABLES } from "./rows.ts";
import { VERSION_QUERY } from "./schema/create.ts";
import { SCHEMA_VERSION } from "./schema/sql.ts";

/** The end of a chain. */
export type End = { size: number; last: string | null };

/** A batch, and what it was built on. */
export interface Placed {
  batch: Batch;
  after: End;
  /** The records that it takes not to exist. */
  absent: string[];
  /** Marks its entries. */
  id: string;
}

/** For its transaction, it overrides a setting under which a commit could be lost. */
export const DURABLY = `SELECT set_config('synchronous_commit', 'on', true)
  WHERE current_setting('synchronous_commit') IN ('off', 'local')`;

/** The files travel as one run of bytes, which is cut up on arrival: an array of them would have to be sent in hex. */
const INSERT = `WITH turn AS (
  SELECT (${DURABLY}) FROM shio.ledgers WHERE name = $1
    AND (${VERSION_QUERY}) = ${SCHEMA_VERSION}
    AND (SELECT line FROM shio.entries WHERE ledger = $1 ORDER BY position DESC LIMIT 1) IS NOT DISTINCT FROM $11
    AND NOT EXISTS (
      SELECT FROM unnest($12::text[]) AS wanted,
        LATERAL (SELECT FROM shio.files WHERE ledger = $1 AND name = wanted LIMIT 1) AS found
    )
    AND ($13::float IS NULL OR clock_timestamp() < now() + $13 * interval '1 ms')
  FOR NO KEY UPDATE SKIP LOCKED
), given AS (
  SELECT given.* FROM turn, unnest($6::text[], $7::boolean[], $8::int[], $9::int[]) AS given (name, is_vault, start, length)
), files AS (
  INSERT INTO shio.files (ledger, name, position, content)
  SELECT $1, name, $2, substr($10::bytea, start + 1, length) FROM given WHERE NOT is_vault
), vaults AS (
  INSERT INTO shio.vaults (ledger, name, position, content)
  SELECT $1, name, $2, substr($10::bytea, start + 1, length) FROM given WHERE is_vault
), entries AS (
  INSERT INTO shio.entries (ledger, position, batch, decision, line)
  SELECT $1, $2::bigint + place - 1, $3, decision, line
  FROM turn, unnest($4::text[], string_to_array($5, chr(10))) WITH ORDINALITY AS entry (decision, line, place)
)
SELECT * FROM turn`;

/**
 * False, with nothing stored, if another writer holds the lock or the ledger is not as the batch takes it to be.
 * So too if it was held up for `withinMs`, as by a lock on a table, since its writer may have given up by then.
 */
export async function insertBatch(
  query: Query,
  ledger: string,
  { batch, after, absent, id }: Placed,
  packer: Packer,
  withinMs: number | null,
): Promise<boolean> {
  // Entries of one batch may bring the same source.
  const latest = new Map(batch.files.map(({ name, content }) => [name, content]));
  const files = [...latest].flatMap(([name, content]) => (content === null ? [] : { name, content }));
  const { bytes, starts, lengths } = packer.pack(files.map(({ content }) => content));
  const turns = await query(INSERT, [
    ledger,
    after.size,
    id,
    batch.lines.map((line) => decisionOf(line) ?? null),
    batch.lines.join("\n"),
    files.map(({ name }) => name),
    files.map(({ name }) => isVaultName(name)),
    starts,
    lengths,
    bytes,
    after.last,
    absent,
    withinMs,
  ]);
  if (turns.length > 0) await deleteEarlier(query, ledger, replacedBy(batch), after.size);
  return turns.length > 0;
}

/** The files of which no earlier copy may remain. Deleting them takes more statements, and so a transaction. */
export function replacedBy({ files, rewrites }: Batch): string[] {
  return rewrites ? files.flatMap(({ name, grows }) => (grows ? [] : name)) : [];
}

/** Only the role that erases may. */
async function deleteEarlier(query: Query, ledger: string, names: string[], position: number): Promise<void> {
  if (names.length === 0) return;
  const which = "ledger = $1 AND name = ANY($2) AND position < $3";
  for (const table of TABLES) await query(`DELETE FROM ${table} WHERE ${which}`, [ledger, names, position]);
}
