import type { Network } from "../model.ts";
import { ModelError } from "../options.ts";
import { Failure } from "./failure.ts";
import { pickText } from "./json.ts";
import { errorIn, type Rejection, toRejectionFailure } from "./rejection.ts";

const MAX_BODY_BYTES = 8 * 2 ** 20;

export interface Exchange {
  path: string;
  /** Absent for a GET. */
  body?: object;
  headers?: Record<string, string>;
  /** The key that the headers hold. */
  key?: string | undefined;
  structured?: boolean;
  signal: AbortSignal;
}

interface Answer extends Rejection {
  /** False for any error, also one inside HTTP 200. */
  ok: boolean;
}

/** A provider's JSON endpoint. Of its address only the origin is ever shown, since a path or query may hold a key. */
export class Server {
  readonly origin: string;
  private readonly base: string;
  private readonly query: string;
  private readonly secrets: string[];

  constructor(
    private readonly network: Network,
    address: string,
    private readonly advice: { start: string; key: string },
  ) {
    const url = parseAddress(address);
    this.origin = url.origin;
    this.base = url.origin + url.pathname.replace(/\/+$/, "");
    this.query = url.search;
    this.secrets = [...url.searchParams.values()].filter((value) => value.length >= 8);
  }

  /** The JSON of a successful answer. Anything else throws a `Failure`. */
  async call(exchange: Exchange): Promise<unknown> {
    return this.accept(await this.send(exchange), exchange);
  }

  accept(answer: Answer, { key, structured = false }: Exchange): unknown {
    if (!answer.ok) {
      const secrets = key ? [key, ...this.secrets] : this.secrets;
      throw toRejectionFailure(answer, { now: this.network.now(), structured, secrets, keyAdvice: this.advice.key });
    }
    if (typeof answer.body === "object" && answer.body !== null) return answer.body;
    throw new Failure("transport", `${this.origin} did not answer with JSON; check that it is the API's address`);
  }

  async send({ path, body, headers, signal }: Exchange): Promise<Answer> {
    try {
      // A redirect would carry the key and the sources to another host.
      const response = await this.network.fetch(this.base + path + this.query, {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", ...headers },
        body: body && JSON.stringify(body),
        redirect: "manual",
        signal,
      });
      const json = toJsonOrText(await readBody(response));
      const { status } = response;
      return { ok: response.ok && !errorIn(json), status, body: json, header: (name) => response.headers.get(name) };
    } catch (error) {
      throw error instanceof Failure ? error : this.unreachable(error);
    }
  }

  private unreachable(error: unknown): Failure {
    const code = pickText(error, "cause", "code") ?? pickText(error, "code") ?? "";
    const failure = (message: string): Failure => new Failure("transport", message);
    if (/^ECONNREFUSED$|^ConnectionRefused$/.test(code))
      return failure(`no server is running at ${this.origin}; ${this.advice.start}`);
    if (code === "ENOTFOUND") return failure(`the host of ${this.origin} is unknown; check the address`);
    if (/CERT|SSL|TLS|SIGNATURE/.test(code))
      return failure(`${this.origin} could not be trusted (${code}); check the address and its certificate`);
    if (/HEADERS_TIMEOUT|BODY_TIMEOUT/.test(code))
      return new Failure("timeout", `${this.origin} was silent for 300 s; ask for less`);
    const message = `the connection to ${this.origin} failed${code && ` (${code})`}; check the server and the network`;
    return new Failure("transport", message, { afterMs: undefined });
  }
}

function parseAddress(address: string): URL {
  const url = typeof address === "string" && URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ModelError("bad-address", "a model's address must be a URL such as http://localhost:8080/v1");
  }
  if (url.username || url.password) {
    throw new ModelError(
      "bad-address",
      "a model's address cannot hold a user or password; name the key's variable in key_env=",
    );
  }
  return url;
}

async function readBody(response: Response): Promise<string> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    size += chunk.value.length;
    if (size > MAX_BODY_BYTES) {
      await reader?.cancel();
      throw new Failure(
        "transport",
        `the answer is over ${MAX_BODY_BYTES / 2 ** 20} MiB; set max_tokens=, or ask for less`,
      );
    }
    text += decoder.decode(chunk.value, { stream: true });
  }
  return text + decoder.decode();
}

function toJsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
