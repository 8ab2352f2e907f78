import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { LedgerError } from "@shio/ledger";
import { readingLedger } from "@shio/ledger/node";
import { Desk, type DeskOptions } from "./desk.ts";
import { SCRIPT, STYLE } from "./generated/ui.ts";

export interface Console {
  /** It holds the token, without which nothing is answered. */
  url: string;
  close(): Promise<void>;
}

const LARGEST_BODY = 16_384;
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>Shio console</title><style>${STYLE}</style><body><script type="module">${SCRIPT}</script></body></html>`;

const HEADERS = {
  "content-security-policy": `default-src 'none'; script-src '${hashOf(SCRIPT)}'; style-src '${hashOf(STYLE)}'; connect-src 'self'; frame-ancestors 'none'; form-action 'none'`,
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

/** Serves a ledger on the loopback address. Port 0 takes any that is free. */
export async function startConsole(
  folder: string,
  options: DeskOptions & { port?: number | undefined },
): Promise<Console> {
  await readingLedger(folder, async () => undefined);
  const desk = new Desk(folder, options);
  const token = randomBytes(24).toString("base64url");
  const server = createServer((request, response) => {
    respond(desk, token, request, response).catch((error: unknown) => {
      const message =
        error instanceof Error
          ? `${error.message}${"hint" in error && error.hint ? `. ${error.hint}` : ""}`
          : String(error);
      send(response, error instanceof LedgerError ? 409 : 500, { error: message });
    });
  });
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo; // It listens on a port, not on a path.
  return {
    url: `http://127.0.0.1:${port}/?token=${token}`,
    async close() {
      server.close().closeAllConnections();
      await desk.close();
    },
  };
}

async function respond(desk: Desk, token: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { host, origin } = request.headers;
  // Another site can point its own name at this address, and any page can send a request here.
  const isOurs = ["127.0.0.1", "localhost"].some((name) => host === `${name}:${request.socket.localPort}`);
  if (!isOurs || (origin !== undefined && origin !== `http://${host}`))
    return send(response, 403, { error: "not for this host or origin" });
  const { pathname, searchParams } = new URL(request.url ?? "/", `http://${host}`);
  const given = pathname === "/" ? searchParams.get("token") : request.headers.authorization?.replace(/^Bearer /, "");
  if (!timingSafeEqual(digestOf(given ?? ""), digestOf(token)))
    return send(response, 401, { error: "open the address that shio console printed" });
  if (pathname === "/")
    return void response.writeHead(200, { ...HEADERS, "content-type": "text/html; charset=utf-8" }).end(PAGE);
  const answer = await route(desk, `${request.method} ${pathname}`, searchParams, request);
  send(response, answer ? 200 : 404, answer ?? { error: "there is no such thing" });
}

async function route(
  desk: Desk,
  what: string,
  query: URLSearchParams,
  request: IncomingMessage,
): Promise<object | undefined> {
  switch (what) {
    case "GET /api/overview":
      return desk.overview();
    case "GET /api/decisions":
      return desk.list(query.get("q") ?? "", query.has("before") ? Number(query.get("before")) : null);
    case "GET /api/queue":
      return desk.queue();
    case "GET /api/decision":
      return desk.story(query.get("id") ?? "", query.get("vault") === "open");
    case "POST /api/signoff": {
      const { id, role, meaning, reject } = await bodyOf(request);
      if (
        typeof id !== "string" ||
        typeof role !== "string" ||
        typeof meaning !== "string" ||
        typeof reject !== "boolean"
      )
        return undefined;
      await desk.sign(id, role, meaning, reject);
      return {};
    }
    default:
      return undefined;
  }
}

async function bodyOf(request: IncomingMessage): Promise<Record<string, unknown>> {
  if (!(Number(request.headers["content-length"]) <= LARGEST_BODY))
    throw new Error(`a request can be at most ${LARGEST_BODY} bytes`);
  return Object(JSON.parse(Buffer.concat(await request.toArray()).toString()));
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { ...HEADERS, "content-type": "application/json" }).end(JSON.stringify(body));
}

function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

function hashOf(text: string): string {
  return `sha256-${digestOf(text).toString("base64")}`;
}
