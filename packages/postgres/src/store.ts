import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Batch, LedgerError, type Store, type Tail } from "@shio/ledger";
import pg from "pg";
import type { Query } from "./database.ts";
import { Failure } from "./failure.ts";
import { Packer } from "./packer.ts";
import { PostgresReader } from "./reader.ts";
import { deleteReplaced, insertBatch, type Placing } from "./rows.ts";
import { checkVersion, VERSION_QUERY } from "./schema/create.ts";
import { LockedTail } from "./tail.ts";

/** For this long after an append, a run starts without first asking the server whether it could be recorded. */
const FRESH_MS = 1000;

type Build = (tail: Tail) => Promise<Batch>;

/**
 * A ledger in PostgreSQL, which writers on any number of machines may share. It reads what is committed now.
 *
 * A batch is one transaction, under a lock on the ledger's row. When the connection is lost, the writer takes the lock
 * again, which waits until the lost transaction has ended one way or the other. If the batch is there, it is done.
 * If not, it never will be, and it is built again on the chain as it then stands.
 */
export class PostgresStore extends PostgresReader implements Store {
  private readonly packer = new Packer();
  private turn: Promise<unknown> = Promise.resolve();
  private appendedAt = Number.NEGATIVE_INFINITY;

  protected query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.database.persisting(({ query }) => query<Row>(text, values));
  }

  async moved(): Promise<boolean> {
    return performance.now() - this.appendedAt > FRESH_MS;
  }

  append(build: Build): Promise<void> {
    // Waiting a turn lets every decision that is about to finish join this batch.
    const appended = this.turn.then(() => nextTurn()).then(() => this.appendOnce(build));
    this.turn = appended.catch(() => undefined);
    return appended;
  }

  pause(): Promise<void> {
    return nextTurn();
  }

  async close(): Promise<void> {
    await this.turn;
    await this.database.close();
  }

  private async appendOnce(build: Build): Promise<void> {
    let inDoubt: Placing | undefined;
    try {
      await this.database.persisting(async ({ query }) => {
        const { size, last } = await this.lock(query);
        // Committing the lock also waits until a synchronous standby has the batch, which its own commit may not have.
        if (inDoubt && (await this.holds(query, inDoubt))) return query("COMMIT");
        inDoubt = undefined;
        const batch = await build(new LockedTail(query, this.ledger, last));
        if (batch.lines.length === 0) return query("ROLLBACK");
        const placing = { position: size, id: randomUUID() };
        await deleteReplaced(query, this.ledger, batch);
        await insertBatch(query, this.ledger, batch, placing, this.packer);
        inDoubt = placing;
        return query("COMMIT");
      });
    } catch (error) {
      throw inDoubt && error instanceof Failure ? unknownOutcome(error) : error;
    }
    this.appendedAt = performance.now();
  }

  /** Begins a transaction that alone may append, in one round trip. Each statement sees all that was committed before it. */
  private async lock(query: Query): Promise<{ size: number; last: string | null }> {
    const [name, { waitMs }] = [pg.escapeLiteral(this.ledger), this.database];
    const [found] = await query<{ version: number; position: string | null; line: string | null }>(
      `BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL lock_timeout = ${waitMs};
      SET LOCAL idle_in_transaction_session_timeout = ${Math.round(waitMs / 2)};
      SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') IN ('off', 'local');
      INSERT INTO shio.ledgers (name) VALUES (${name}) ON CONFLICT DO NOTHING;
      SELECT FROM shio.ledgers WHERE name = ${name} FOR NO KEY UPDATE;
      SELECT * FROM (${VERSION_QUERY}) AS schema LEFT JOIN (
        SELECT position, line FROM shio.entries WHERE ledger = ${name} ORDER BY position DESC LIMIT 1
      ) AS last ON true`,
    );
    checkVersion(found?.version, this.database.name);
    return { size: Number(found?.position ?? -1) + 1, last: found?.line ?? null };
  }

  private async holds(query: Query, { position, id }: Placing): Promise<boolean> {
    const text = "SELECT FROM shio.entries WHERE ledger = $1 AND position = $2 AND batch = $3";
    return (await query(text, [this.ledger, position, id])).length > 0;
  }
}

function unknownOutcome({ message }: Failure): LedgerError {
  return new LedgerError(
    "unknown",
    `UNKNOWN: a commit was sent, and whether it took effect could not be found out (${message})`,
    "Once the server is back, look in the ledger, or repeat the request with the same idempotency key.",
  );
}
