// A PostgreSQL and a PgBouncer of our own: on loopback, in a temporary folder, and reached only once they say that they listen.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

/** It needs percent-encoding in a URL, and is easy to find in output. */
export const PASSWORD = "Zq9hush/@x";

/** Neither server runs as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
const VERSIONS = "/usr/lib/postgresql";

export class Postgres {
  private child: ChildProcess | undefined;
  private pooler: ChildProcess | undefined;

  private constructor(
    private readonly home: string,
    readonly port: number,
  ) {}

  /** With a database `postgres`, owned by `owner`. */
  static async start(parent = tmpdir()): Promise<Postgres> {
    const home = mkdtempSync(join(parent, "shio-postgres-"));
    if (OWNER) chownSync(home, OWNER.uid, OWNER.gid);
    writeFileSync(join(home, "password"), PASSWORD);
    const settings = [
      "--username=owner",
      "--pwfile=password",
      "--auth=scram-sha-256",
      "--encoding=UTF8",
      "--no-locale",
    ];
    execFileSync(program("initdb"), [...settings, "--no-sync", "data"], { ...OWNER, cwd: home, stdio: "pipe" });
    const server = new Postgres(home, await freePort());
    await server.resume();
    return server;
  }

  url({ ledger = "", user = "owner", port = this.port, database = "postgres" } = {}): string {
    return `postgres://${user}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${database}${ledger && `?ledger=${ledger}`}`;
  }

  async sql(text: string, user = "owner"): Promise<Record<string, unknown>[]> {
    const client = new pg.Client(this.url({ user }));
    await client.connect();
    try {
      return [await client.query(text)].flat().at(-1)?.rows ?? [];
    } finally {
      await client.end();
    }
  }

  /** Kills the server and each of its processes, with no chance to write anything. */
  async crash(): Promise<void> {
    const { child } = this;
    if (!child) return;
    child.kill("SIGSTOP");
    const backends = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ?? [];
    for (const id of backends) process.kill(Number(id), "SIGKILL");
    await end(child, "SIGKILL");
  }

  /** After a crash it cannot start until the last of its old processes has gone. */
  async resume(): Promise<void> {
    const args = ["-D", "data", "-h", "127.0.0.1", "-p", `${this.port}`, "-k", ""];
    for (let attempts = 1; ; attempts++) {
      try {
        this.child = await launch(program("postgres"), args, this.home, "ready to accept connections");
        return;
      } catch (error) {
        if (attempts === 20) throw error;
        await sleep(100);
      }
    }
  }

  /** Starts PgBouncer in transaction mode, with so few connections that clients must share them. Gives its port. */
  async startPooler(): Promise<number> {
    const port = await freePort();
    const settings = [
      `[databases]\npostgres = host=127.0.0.1 port=${this.port}`,
      `[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =`,
      "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 3",
      // Whatever a client left in a session is gone by its next transaction.
      "server_round_robin = 1\nserver_reset_query = DISCARD ALL\nserver_reset_query_always = 1\nserver_login_retry = 1",
    ];
    writeFileSync(join(this.home, "pooler.ini"), settings.join("\n"));
    writeFileSync(join(this.home, "users"), `"owner" "${PASSWORD}"\n`);
    this.pooler = await launch("/usr/sbin/pgbouncer", ["pooler.ini"], this.home, "process up");
    return port;
  }

  async stop(): Promise<void> {
    await Promise.all([end(this.pooler, "SIGKILL"), end(this.child, "SIGQUIT")]);
    rmSync(this.home, { recursive: true, force: true });
  }
}

function program(name: string): string {
  const newest = Math.max(...readdirSync(VERSIONS).map(Number));
  return `${VERSIONS}/${newest}/bin/${name}`;
}

function launch(path: string, args: string[], cwd: string, readyWords: string): Promise<ChildProcess> {
  const child = spawn(path, args, { ...OWNER, cwd, env: {}, stdio: ["ignore", "ignore", "pipe"] });
  return new Promise((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (data) => {
      log = log.slice(-2000) + data;
      if (log.includes(readyWords)) resolve(child);
    });
    child.on("error", reject).on("exit", () => reject(new Error(`${path} did not start:\n${log}`)));
  });
}

async function end(child: ChildProcess | undefined, signal: NodeJS.Signals): Promise<void> {
  if (child?.kill(signal)) await once(child, "exit");
}

/** Below the range that the system hands out, so that nothing is given it while a server restarts. */
async function freePort(): Promise<number> {
  const [port, probe] = [randomInt(20_000, 32_000), createServer()];
  try {
    await once(probe.listen(port, "127.0.0.1"), "listening");
  } catch {
    return freePort();
  }
  await once(probe.close(), "close");
  return port;
}
