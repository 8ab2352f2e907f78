import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Batch, LedgerError, type Store, type Tail } from "@shio/ledger";
import pg from "pg";
import type { Query } from "./database.ts";
import { Failure, isPassing, isRefusal } from "./failure.ts";
import { DURABLY, type End, insertBatch, type Placed, replacedBy } from "./insert.ts";
import { Packer } from "./packer.ts";
import { PostgresReader } from "./reader.ts";
import { checkVersion, VERSION_QUERY } from "./schema/create.ts";
import { HopefulTail, LedgerTail } from "./tail.ts";

/** For this long after an append, a run starts without first asking the server whether it could be recorded. */
const FRESH_MS = 1000;

type Build = (tail: Tail) => Promise<Batch>;

/**
 * A ledger in PostgreSQL, which writers on any number of machines may share. It reads what is committed now.
 *
 * A batch is one transaction, under a lock on the ledger's row. A writer that finds itself alone builds on the end that
 * it left, and sends one statement, which stores nothing if the ledger has moved.
 *
 * When the connection is lost, the writer takes the lock again, which waits until a transaction that had it has ended.
 * If the batch is there, it is done. If the chain still ends where the batch begins, the same batch is sent again,
 * since the first may yet arrive. Otherwise it can never be stored, and is built again on the chain as it then stands.
 */
export class PostgresStore extends PostgresReader implements Store {
  private readonly packer = new Packer();
  private turn: Promise<unknown> = Promise.resolve();
  private appendedAt = Number.NEGATIVE_INFINITY;
  /** As our last append left it. */
  private end: End = { size: 0, last: null };
  /** No other writer came between our last two appends. */
  private isAlone = false;
  /** The batch that may have been committed, while an append has no answer. */
  private inDoubt: Placed | undefined;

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
    try {
      await this.database.persisting(async ({ query }) => {
        if (!(this.isAlone && (await this.appendAlone(query, build)))) await this.appendLocked(query, build);
      });
    } catch (error) {
      throw this.inDoubt && error instanceof Failure ? unknownOutcome(error) : error;
    } finally {
      this.inDoubt = undefined;
    }
    this.appendedAt = performance.now();
  }

  /** False if the lock is needed: to store the batch, or to find out whether it was. */
  private async appendAlone(query: Query, build: Build): Promise<boolean> {
    this.isAlone = false;
    const tail = new HopefulTail(query, this.ledger, this.end.last);
    const batch = await build(tail);
    if (batch.lines.length === 0 || replacedBy(batch).length > 0) return false;
    const placed = { batch, after: this.end, id: randomUUID(), absent: tail.absent };
    this.inDoubt = placed;
    try {
      this.isAlone = await this.insert(query, placed, this.database.waitMs);
      this.inDoubt = undefined;
    } catch (error) {
      if (isRefusal(error)) this.inDoubt = undefined;
      if (isPassing(error)) throw error;
    }
    if (this.isAlone) this.end = endOf(placed);
    return this.isAlone;
  }

  private async appendLocked(query: Query, build: Build): Promise<void> {
    const after = await this.lock(query);
    const { inDoubt } = this;
    // Committing the lock also waits until a synchronous standby has the batch, which its own commit may not have.
    if (inDoubt && ((await this.holds(query, inDoubt)) || (await this.insert(query, inDoubt)))) {
      return this.commit(query, inDoubt);
    }
    this.inDoubt = undefined;
    const batch = await build(new LedgerTail(query, this.ledger, after.last));
    const placed = { batch, after, id: randomUUID(), absent: [] };
    const wasUnmoved = after.last !== null && after.last === this.end.last;
    if (batch.lines.length === 0) await query("ROLLBACK");
    else if (await this.insert(query, placed)) await this.commit(query, placed);
    else throw new LedgerError("storage", `${this.database.name} was changed by someone who did not hold its lock`);
    this.isAlone = wasUnmoved && replacedBy(batch).length === 0;
  }

  private insert(query: Query, placed: Placed, withinMs: number | null = null): Promise<boolean> {
    return insertBatch(query, this.ledger, placed, this.packer, withinMs);
  }

  private async commit(query: Query, placed: Placed): Promise<void> {
    this.inDoubt = placed;
    await query("COMMIT");
    this.end = endOf(placed);
  }

  /** Begins a transaction that alone may append, in one round trip. Each statement sees all that was committed before it. */
  private async lock(query: Query): Promise<End> {
    const [name, { waitMs }] = [pg.escapeLiteral(this.ledger), this.database];
    const [found] = await query<{ version: number; position: string | null; line: string | null }>(
      `BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL lock_timeout = ${waitMs};
      SET LOCAL idle_in_transaction_session_timeout = ${Math.round(waitMs / 2)};
      ${DURABLY};
      INSERT INTO shio.ledgers (name) VALUES (${name}) ON CONFLICT DO NOTHING;
      SELECT FROM shio.ledgers WHERE name = ${name} FOR NO KEY UPDATE;
      SELECT * FROM (${VERSION_QUERY}) AS schema LEFT JOIN (
        SELECT position, line FROM shio.entries WHERE ledger = ${name} ORDER BY position DESC LIMIT 1
      ) AS last ON true`,
    );
    checkVersion(found?.version, this.database.name);
    return { size: Number(found?.position ?? -1) + 1, last: found?.line ?? null };
  }

  private async holds(query: Query, { after, id }: Placed): Promise<boolean> {
    const text = "SELECT FROM shio.entries WHERE ledger = $1 AND position = $2 AND batch = $3";
    return (await query(text, [this.ledger, after.size, id])).length > 0;
  }
}

function endOf({ batch: { lines }, after }: Placed): End {
  return { size: after.size + lines.length, last: lines.at(-1) ?? after.last };
}

function unknownOutcome({ message }: Failure): LedgerError {
  return new LedgerError(
    "unknown",
    `UNKNOWN: a commit was sent, and whether it took effect could not be found out (${message})`,
    "Once the server is back, look in the ledger, or repeat the request with the same idempotency key.",
  );
}
