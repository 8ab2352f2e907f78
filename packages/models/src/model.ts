/** Why a reading is null. */
export type Cause = "transport" | "timeout" | "refused" | "truncated" | "context_overflow" | "schema" | "pin";

export type JsonSchema = { readonly [keyword: string]: unknown };

export interface Image {
  mediaType: string;
  base64: string;
}

export interface ModelRequest {
  /** The whole text that the model sees: the task, the delimited sources and the schema. */
  prompt: string;
  images: readonly Image[];
  /** The type asked for, as plain JSON Schema of any root type. A back end adapts it to its provider. */
  schema: JsonSchema;
  schemaName: string;
  signal?: AbortSignal | undefined;
}

/** Goes into the record, so it holds no key and no URL credentials. */
export interface ModelIdentity {
  provider: string;
  name: string;
  /** An Ollama digest or a promised model id; null when the model is not pinned. */
  pin: string | null;
}

export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
}

export type ModelReply = {
  /** What the provider says that it served: the full Ollama digest, or the reported model id. */
  served: string | null;
  usage: Usage | null;
} & (
  | {
      ok: true;
      /** The completion as it came. */
      raw: string;
      /** Set when the back end had to wrap the schema in an object: the value is under this key. */
      wrappedIn?: string;
    }
  | { ok: false; cause: Cause; message: string; raw: string | null }
);

/** `ask` resolves with a cause for every failure of the model. It rejects only when the request's signal aborts. */
export interface Model {
  readonly identity: ModelIdentity;
  ask(request: ModelRequest): Promise<ModelReply>;
}

/** What a back end needs from the machine that it runs on. */
export interface Network {
  fetch(url: string, init: RequestInit): Promise<Response>;
  env(name: string): string | undefined;
  /** Calls `action` after `ms`, unless the returned function is called first. */
  after(ms: number, action: () => void): () => void;
  now(): number;
  random(): number;
}
