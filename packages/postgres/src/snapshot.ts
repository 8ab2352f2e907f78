import type { Connection } from "./database.ts";
import { PostgresReader } from "./reader.ts";
import { checkVersion } from "./schema/create.ts";

const BEGIN = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
SELECT max(version) AS version, has_column_privilege('shio.vaults', 'content', 'SELECT') AS vaults FROM shio.schema_version`;

/** Sees a ledger as it stood at the first read, whatever is written meanwhile. It holds a transaction until it is closed. */
export class PostgresSnapshot extends PostgresReader {
  private opened: Promise<{ connection: Connection; readsVaults: boolean }> | undefined;
  /** A connection takes one query at a time. */
  private turn: Promise<unknown> = Promise.resolve();

  protected query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    const rows = this.turn.then(async () => (await this.open()).connection.query<Row>(text, values));
    this.turn = rows.catch(() => undefined);
    return rows;
  }

  async close(): Promise<void> {
    await this.turn;
    const connection = (await this.opened?.catch(() => undefined))?.connection;
    this.opened = undefined;
    // Nothing was written, so a connection that is lost by now has lost nothing.
    const ended = await connection?.query("ROLLBACK").catch(() => undefined);
    connection?.release(ended !== undefined);
    await this.database.close();
  }

  /** Asked first, since a refusal by the server would end the transaction. A folder's reader gets the same code. */
  protected override async selectVaults(names: string[]): Promise<Map<string, Uint8Array>> {
    if ((await this.open()).readsVaults) return super.selectVaults(names);
    const message = `the vaults of ${this.database.name} are only for the role DATABASE_shio_read_vaults`;
    throw Object.assign(new Error(message), { code: "EACCES" });
  }

  private open(): Promise<{ connection: Connection; readsVaults: boolean }> {
    this.opened ??= this.database.connect().then(async (connection) => {
      try {
        const [found] = await connection.query(BEGIN);
        checkVersion(found?.version, this.database.name);
        return { connection, readsVaults: found?.vaults === true };
      } catch (error) {
        connection.release(false);
        throw error;
      }
    });
    return this.opened;
  }
}
