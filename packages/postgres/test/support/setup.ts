import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createSchema } from "@shio/postgres";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { Postgres } from "./servers.ts";

/** One server for a file of tests, with the schema and a user for each role. */
export function withPostgres() {
  let ledgers = 0;
  const context = {
    server: undefined,
    newLedger: () => `ledger-${++ledgers}`,
    newUrl: (options = {}) => context.server.url({ ledger: context.newLedger(), ...options }),
  };
  beforeAll(async () => {
    context.server = await Postgres.start();
    await createSchema(context.server.url());
    const [{ rolpassword }] = await context.server.sql("SELECT rolpassword FROM pg_authid WHERE rolname = 'owner'");
    for (const role of ["read", "read_vaults", "append", "erase"]) {
      await context.server.sql(`CREATE USER ${role}_user PASSWORD '${rolpassword}' IN ROLE postgres_shio_${role}`);
    }
  });
  afterAll(() => context.server?.stop());
  return context;
}

/** Stands between a client and our server, and cuts the connection where it next sends `at`, in the way that `cut` names. */
export async function unreliableLink(serverPort) {
  const link = { port: 0, at: "COMMIT\0", cut: null, cuts: 0, isDown: false, downAfterCut: false };
  const sockets = new Set();
  const proxy = createServer((client) => {
    if (link.isDown) return client.destroy();
    const server = connect(serverPort, "127.0.0.1");
    for (const socket of [client, server]) sockets.add(socket.on("error", () => undefined).setNoDelay());
    server.pipe(client);
    let isCut = false;
    client.on("close", () => isCut || server.destroy());
    client.on("data", (data) => {
      const { cut } = link;
      if (!cut || !data.includes(link.at)) return server.write(data);
      [link.cut, link.isDown, isCut] = [null, link.downAfterCut, true];
      link.cuts++;
      server.unpipe(client).resume();
      if (cut === "with an error that follows it") {
        server.write(data);
        return void setTimeout(() => client.end(errorMessage("58030")), 150);
      }
      client.destroy();
      if (cut === "before the server gets it") server.destroy();
      else setTimeout(() => server.end(data), cut === "while it is still on its way" ? 400 : 0);
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  link.port = proxy.address().port;
  onTestFinished(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });
  return link;
}

/** As a server sends when it cannot flush its log, by which time the commit may be on disk. */
function errorMessage(state) {
  const message = Buffer.from(`E0000SPANIC\0C${state}\0Mcould not flush\0\0`);
  message.writeInt32BE(message.length - 1, 1);
  return message;
}
