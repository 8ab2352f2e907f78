import { setTimeout as sleep } from "node:timers/promises";
import { showPlace } from "@shio/ledger";
import pg from "pg";
import { parseAddress } from "./address.ts";
import { Failure, isPassing } from "./failure.ts";

/** With no values the text may be several statements, and the rows are those of the last. Rejects with a `Failure`. */
export type Query = <Row = Record<string, unknown>>(text: string, values?: unknown[]) => Promise<Row[]>;

export interface Connection {
  query: Query;
  /** One that may still be in a transaction is ended, which rolls that back. */
  release(isClean: boolean): void;
}

/** One to append, and the others for look-ups, which are gathered. */
const MOST_CONNECTIONS = 4;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [20, 500];

/** When `pg` gives up on a login, as for want of a password, it leaves the socket open, which keeps the process alive. */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.connection.on("error", () => this.connection.stream.destroy());
  }
}

/**
 * Connections to one database. Nothing outlives a transaction (no session setting, lock or named statement), so a
 * transaction pooler may stand in between. Idle connections do not keep the process alive.
 */
export class Database {
  /** Safe to show. */
  readonly name: string;
  readonly waitMs: number;
  private readonly connectionString: string;
  private pool: pg.Pool | undefined;
  private wasReached = false;

  constructor(url: string) {
    ({ connectionString: this.connectionString, waitMs: this.waitMs } = parseAddress(url));
    this.name = showPlace(url);
  }

  async connect(): Promise<Connection> {
    this.pool ??= this.newPool();
    const client = await this.failing(async () => (this.pool as pg.Pool).connect()); // Made just above.
    this.wasReached = true;
    return {
      query: (text, values) => this.failing(async () => [await client.query(text, values)].flat().at(-1)?.rows ?? []),
      release: (isClean) => client.release(!isClean),
    };
  }

  async use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connection = await this.connect();
    let isClean = false;
    try {
      const result = await work(connection);
      isClean = true;
      return result;
    } finally {
      connection.release(isClean);
    }
  }

  /** As `use`, and again on a new connection while the server is away. One that never answered is not waited for. */
  async persisting<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    let deadline: number | undefined;
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      try {
        return await this.use(work);
      } catch (error) {
        deadline ??= performance.now() + this.waitMs;
        if (!this.wasReached || !isPassing(error) || performance.now() > deadline) throw error;
        await sleep(pause);
      }
    }
  }

  /** It connects again if it is used again. */
  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.end();
  }

  private newPool(): pg.Pool {
    const pool = new pg.Pool({
      Client,
      connectionString: this.connectionString,
      fallback_application_name: "shio",
      max: MOST_CONNECTIONS,
      allowExitOnIdle: true,
      keepAlive: true,
      connectionTimeoutMillis: this.waitMs,
      // Longer than the server waits for a lock, so that its reason comes first.
      query_timeout: 2 * this.waitMs,
    });
    // A lost connection fails its next query. Unheard, its event would end the process.
    const ignore = (): void => undefined;
    return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  }

  private async failing<Result>(call: () => Promise<Result>): Promise<Result> {
    try {
      return await call();
    } catch (error) {
      throw new Failure(error, this.name);
    }
  }
}
