import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import type { CallOptions } from "@shio/loader/node";
import { GateDenied, GateHeld } from "../errors.ts";
import { type Gate, openGate } from "../gate.ts";
import { linesOf } from "./lines.ts";
import {
  type Id,
  idOf,
  isCall,
  type Message,
  parseFromClient,
  resultOf,
  toError,
  toRefusal,
  toResponse,
} from "./messages.ts";
import { loadMcpProgram, type McpProgram } from "./program.ts";

export interface McpOptions extends CallOptions {
  /** The `.shio` file that declares the server's tools. */
  program: string;
  /** The server's command and arguments. */
  server: readonly [string, ...string[]];
  /** Standing instructions. Their values count as the user's. */
  request?: string | undefined;
  input: Readable;
  output: Writable;
  /** Takes what the program prints, and each refusal. */
  log(line: string): void;
  /** Ends the server. */
  stop?: AbortSignal;
}

type Server = ChildProcessByStdio<Writable, Readable, null>;

/** How long a server gets to end, first by itself and then on SIGTERM. */
const GRACE_MS = 2000;

/** Stands between an MCP client and a stdio server until either ends, and gives the server's exit status. */
export async function relayMcp({
  program: file,
  server: command,
  request = "",
  input,
  output,
  log,
  stop,
  ...options
}: McpOptions): Promise<number> {
  const program = await loadMcpProgram(file, { ...options, print: (text) => log(text.trimEnd()) });
  const gate = await openGate({ ...options, request, tools: program.tools, plan: Object.keys(program.tools) });
  const server = await start(command);
  const closed = once(server, "close");
  const relay = new Relay(gate, program, server.stdin, output, log);
  stop?.addEventListener("abort", () => end(server));
  const fromClient = relay.fromClient(input).finally(() => end(server));
  const fromServer = relay.fromServer(server.stdout).finally(() => end(server));
  try {
    await Promise.race([fromServer, fromClient.then(() => fromServer)]);
    return (await closed)[0] ?? 0;
  } finally {
    input.destroy();
  }
}

/** The server is what is being guarded against, so it is not told where the keys are. */
async function start([command, ...args]: McpOptions["server"]): Promise<Server> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SHIO_")));
  const server = spawn(command, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  // A server that has gone is noticed by its output ending.
  server.stdin.on("error", () => {});
  await once(server, "spawn").catch((error) => {
    throw new Error(
      `cannot start the server '${command}': ${error.code === "ENOENT" ? "there is no such command" : error.message}`,
    );
  });
  return server;
}

function end(server: Server): void {
  server.stdin.end();
  setTimeout(() => server.kill("SIGTERM"), GRACE_MS).unref();
  setTimeout(() => server.kill("SIGKILL"), 2 * GRACE_MS).unref();
}

class Relay {
  /** The client's requests that have no answer yet. One id serves one at a time, or an answer could be taken for another's. */
  private readonly open = new Map<string, ((response: Message) => Promise<unknown>) | null>();

  constructor(
    private readonly gate: Gate,
    private readonly program: McpProgram,
    private readonly server: Writable,
    private readonly client: Writable,
    private readonly log: (line: string) => void,
  ) {}

  /** Messages go on in their order, but a call's answer is not waited for. */
  async fromClient(input: Readable): Promise<void> {
    for await (const line of linesOf(input)) {
      const message = this.accept(line);
      if (message && isCall(message)) await this.call(message.id, message.params, line);
      else if (message) this.server.write(`${line}\n`);
    }
  }

  /** The gate sees a result before the client can act on it. */
  async fromServer(output: Readable): Promise<void> {
    for await (const line of linesOf(output)) {
      const response = toResponse(line);
      if (response) await this.open.get(String(response.id))?.(response);
      if (response) this.open.delete(String(response.id));
      if (!this.client.write(`${line}\n`)) await once(this.client, "drain");
    }
  }

  private accept(line: string): Message | undefined {
    try {
      const message = parseFromClient(line);
      if (message.method === undefined || message.id == null) return message;
      if (this.open.has(String(message.id))) throw new Error("its id is that of a request that has no answer yet");
      this.open.set(String(message.id), null);
      return message;
    } catch (error) {
      this.client.write(`${toError(idOf(line), error instanceof Error ? error.message : String(error))}\n`);
      return undefined;
    }
  }

  /** Resolves once the call has been passed on or refused. */
  private call(id: Id, params: { name: string; arguments?: unknown }, line: string): Promise<void> {
    return new Promise((decided) => {
      const done: Promise<unknown> = this.gate
        .call(params.name, params.arguments ?? {}, async (args) => {
          await this.program.review(params.name, args);
          return new Promise((answered) => {
            this.open.set(String(id), (response) => {
              answered(resultOf(response));
              return done;
            });
            this.server.write(`${line}\n`);
            decided();
          });
        })
        .catch((error) => decided(this.refuse(id, params.name, error)));
    });
  }

  private refuse(id: Id, tool: string, error: Error): void {
    const text =
      error instanceof GateDenied || error instanceof GateHeld
        ? error.message
        : `DENIED: the review failed: ${error.message}`;
    this.open.delete(String(id));
    this.log(`${tool}: ${text}`);
    this.client.write(`${toRefusal(id, text)}\n`);
  }
}
