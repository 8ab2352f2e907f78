import { LedgerError } from "@shio/ledger";
import { type Connection, Database } from "../database.ts";
import { SCHEMA_SQL, SCHEMA_VERSION } from "./sql.ts";

export const VERSION_QUERY = "SELECT max(version) AS version FROM shio.schema_version";

/** Any number will do, so long as all who create the schema wait on the same one. */
const CREATION_LOCK = 0x7368696f;
const OLDEST_SERVER = 14;

/** Creates the schema unless the database has it. Several processes may call this at once. */
export async function createSchema(url: string): Promise<{ version: number; created: boolean }> {
  const database = new Database(url);
  try {
    return { version: SCHEMA_VERSION, created: await database.use((connection) => create(connection, database.name)) };
  } finally {
    await database.close();
  }
}

export function checkVersion(version: unknown, database: string): void {
  if (version === SCHEMA_VERSION) return;
  const message = `${database} has schema version ${version}, and this @shio/postgres knows ${SCHEMA_VERSION}`;
  throw new LedgerError("unsupported", message, "Upgrade @shio/postgres.");
}

async function create(connection: Connection, name: string): Promise<boolean> {
  const [found] = await connection.query<{ present: boolean; encoding: string; server: number }>(
    `BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(${CREATION_LOCK});
    SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'shio' AND tablename = 'schema_version') AS present,
      current_setting('server_encoding') AS encoding, current_setting('server_version_num')::int / 10000 AS server`,
  );
  if (found?.encoding !== "UTF8" || found.server < OLDEST_SERVER) {
    const message = `${name} is PostgreSQL ${found?.server} with the encoding ${found?.encoding}`;
    throw new LedgerError("unsupported", message, `A ledger needs PostgreSQL ${OLDEST_SERVER} or later, and UTF8.`);
  }
  if (found.present) checkVersion((await connection.query(VERSION_QUERY))[0]?.version, name);
  else await connection.query(SCHEMA_SQL);
  await connection.query("COMMIT");
  return !found.present;
}
