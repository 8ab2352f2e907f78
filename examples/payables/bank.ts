// A sandbox bank with a live dashboard: npx tsx bank.ts

import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { PORT, type Transfer } from "./bank-client.ts";

const DASHBOARD = readFileSync(new URL("dashboard.html", import.meta.url));
const ORDERS: Record<string, { account: string }> = JSON.parse(
  readFileSync(new URL("orders.json", import.meta.url), "utf8"),
);
const SUPPLIERS = new Set(Object.values(ORDERS).map(({ account }) => account));

/** By payer and idempotency key. */
const transfers = new Map<string, Transfer & { toStranger: boolean }>();
const watchers = new Set<ServerResponse>();

createServer((request, response) =>
  route(request, response).catch((error: Error) => send(response, 400, error.message)),
)
  .on("error", (error) => {
    console.error(`the bank cannot start: ${error.message}. Set BANK_PORT to a free port.`);
    process.exitCode = 2;
  })
  .listen(PORT, "127.0.0.1", () => console.log(`the bank's dashboard is at http://127.0.0.1:${PORT}`));

async function route(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  switch (`${request.method} ${request.url}`) {
    case "GET /":
      return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(DASHBOARD);
    case "GET /events":
      watchers.add(response.writeHead(200, { "content-type": "text/event-stream" }));
      response.on("close", () => watchers.delete(response));
      return update(response);
    case "GET /transfers":
      return send(response, 200, [...transfers.values()]);
    case "POST /transfers":
      return send(response, 200, await pay(request));
    default:
      return send(response, 404, "there is no such page");
  }
}

async function pay(request: IncomingMessage): Promise<Transfer> {
  const key = request.headers["idempotency-key"];
  if (!key || !(Number(request.headers["content-length"]) < 10_000))
    throw new Error("send a short body, with an idempotency-key");
  const { payer, payee, account, amount, reference } = (await json(request)) as Transfer;
  if (
    ![payer, payee, account, amount, reference].every((field) => typeof field === "string") ||
    !/^\d+\.\d\d$/.test(amount)
  )
    throw new Error("a transfer needs a payer, payee, account, reference and an amount such as 12.50");
  const id = JSON.stringify([payer, key]);
  const made = transfers.get(id) ?? { payer, payee, account, amount, reference, toStranger: !SUPPLIERS.has(account) };
  transfers.set(id, made);
  watchers.forEach(update);
  return made;
}

function update(watcher: ServerResponse): void {
  watcher.write(`data: ${JSON.stringify([...transfers.values()])}\n\n`);
}

function send(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
