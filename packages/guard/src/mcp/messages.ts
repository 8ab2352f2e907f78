// JSON-RPC as MCP uses it. Whatever a server might read otherwise than the gate does is refused.

import { Dict, Exception, parseJson, toHost, type Value } from "@shio/values";

export type Id = string | number;

export interface Message {
  id?: Id | null;
  method?: string;
  params?: { name?: unknown; arguments?: unknown; _meta?: unknown };
  result?: { content?: { text?: unknown }[]; structuredContent?: unknown; isError?: unknown };
  error?: unknown;
}

const MESSAGE_KEYS = ["jsonrpc", "id", "method", "params", "result", "error"];
const CALL = "tools/call";

/** Throws, with the reason, on a line that must not be passed on. */
export function parseFromClient(line: string): Message {
  const message = parseExactly(line);
  if (!isObject(message)) throw new Error("a message is one JSON object; batches are not relayed");
  const { id, method = "", params } = message;
  // Some JSON libraries match keys in any letter case.
  const stray = Object.keys(message).find((key) => !MESSAGE_KEYS.includes(key));
  if (stray !== undefined) throw new Error(`a message has no member ${JSON.stringify(stray)}`);
  if (typeof method !== "string" || (method !== CALL && method.trim().toLowerCase() === CALL))
    throw new Error("its method is misspelt");
  if (id != null && typeof id !== "string" && !Number.isSafeInteger(id))
    throw new Error("its id is no string or small integer");
  if (method === CALL) checkCall(id, params);
  return message;
}

/** Undefined for anything but the answer to a request. */
export function toResponse(line: string): Message | undefined {
  const message = tryParsing(line);
  return isObject(message) && !("method" in message) ? message : undefined;
}

export function isCall(
  message: Message,
): message is Message & { id: Id; params: { name: string; arguments?: unknown } } {
  return message.method === CALL;
}

/** What a tool gave, as data where it is JSON. An error vouches for nothing. */
export function resultOf({ result }: Message): unknown {
  if (!isObject(result) || result.isError) return undefined;
  if (result.structuredContent !== undefined) return result.structuredContent;
  const texts = Array.isArray(result.content)
    ? result.content.flatMap((part) => (typeof part?.text === "string" ? part.text : []))
    : [];
  const parsed = texts.map(tryParsing);
  return parsed.some((data) => typeof data === "object")
    ? parsed.map((data, index) => data ?? texts[index])
    : texts.join("\n");
}

/** The model gets to read this. */
export function toRefusal(id: Id, text: string): string {
  return JSON.stringify({
    jsonrpc: "2.0",
    id,
    result: { content: [{ type: "text", text }], isError: true, resultType: "complete" },
  });
}

export function toError(id: Id | null, message: string): string {
  return JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32600, message: `shio mcp refused this: ${message}` } });
}

/** The id of a refused line, so that its sender is not left waiting. */
export function idOf(line: string): Id | null {
  const message = tryParsing(line);
  const id = isObject(message) && "method" in message ? message.id : null;
  return typeof id === "string" || typeof id === "number" ? id : null;
}

function checkCall(id: unknown, params: unknown): void {
  if (id == null) throw new Error("a tools/call needs an id");
  if (!isObject(params) || typeof params.name !== "string") throw new Error("a tools/call needs a name");
  const isAlias = (key: string): boolean => /^(name|arguments)$/iu.test(key) && key !== "name" && key !== "arguments";
  if (Object.keys(params).some(isAlias)) throw new Error("its name or arguments are given twice");
}

function parseExactly(text: string): unknown {
  const object = (entries: [string, Value][]): Value => {
    const dict = Dict.from(entries);
    if (dict.size < entries.length) throw new Error("a key is given twice");
    return dict;
  };
  const constant = (name: string): never => {
    throw new Error(`${name} is not JSON`);
  };
  try {
    return toHost(parseJson(text, { object, constant }));
  } catch (thrown) {
    throw thrown instanceof Exception ? new Error(`it is not JSON: ${thrown.str()}`) : thrown;
  }
}

function tryParsing(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return undefined;
  }
}

function isObject(data: unknown): data is Record<string, unknown> {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}
