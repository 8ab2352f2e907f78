import { userInfo } from "node:os";
import { relative, resolve, sep } from "node:path";
import { isUrl, type Recorder } from "@shio/ledger";
import { DEFAULT_FOLDER, type KeySettings, nodeCryptography, nodeRandomHex, openRecorder } from "@shio/ledger/node";
import { nodeNetwork } from "@shio/models/node";
import type { Policies } from "@shio/policy";
import { followPolicies } from "@shio/policy/node";
import type { Platform, Settings } from "@shio/runtime";
import { nodeFiles } from "./files.ts";
import { onStall } from "./stalls.ts";
import { hostTracer } from "./tracing.ts";

/** What may differ from call to call. Given to `load`, they are the defaults. */
export interface CallOptions {
  /** A records folder (by default `./shio-traces`), a `postgres://` URL or an open ledger. Null turns recording off. */
  store?: string | Recorder | null | undefined;
  /** Who is asking. By default `SHIO_ACTOR`, or else the login. */
  actor?: string | undefined;
  /** By default `SHIO_JURISDICTION`. */
  jurisdiction?: string | undefined;
  /** A folder of `.policy` files (by default `SHIO_POLICIES`), or policies that are already read. */
  policies?: string | Policies | undefined;
  /** Keeps free text in a vault even when there is no key and nothing classified. */
  vault?: boolean | undefined;
  signal?: AbortSignal | undefined;
  /** Names the request: a retry with the same key gets the first decision back. For a call only. */
  idempotencyKey?: string | undefined;
}

export interface LoadOptions extends Omit<CallOptions, "idempotencyKey"> {
  /** As `SHIO_SIGNING_KEY`, which is the default. */
  signingKey?: string | undefined;
  /** As `SHIO_VAULT_KEY`, which is the default. */
  vaultKey?: string | undefined;
  /** As `SHIO_HASH_KEY`, which is the default. */
  hashKey?: string | undefined;
  argv?: readonly string[];
  print?(text: string): void;
  warn?(message: string): void;
}

/** One recorder for each folder and key, so that all programs in a process share their flushes. */
const recorders = new Map<string, Recorder>();

export function toPlatform(folder: string, options: LoadOptions): Platform {
  return {
    crypto: nodeCryptography,
    randomHex: nodeRandomHex,
    network: nodeNetwork,
    files: nodeFiles(folder),
    folder: relative(".", folder).replaceAll(sep, "/") || ".",
    argv: options.argv ?? [],
    print: options.print ?? ((text) => process.stdout.write(text)),
    warn: options.warn ?? ((message) => process.stderr.write(`shio: ${message}\n`)),
    onStall,
    tracer: hostTracer,
  };
}

/** The environment is read once, here. */
export function settingsFrom(defaults: LoadOptions): (options?: CallOptions) => Settings {
  const { env } = process;
  if ("idempotencyKey" in defaults) throw new TypeError("an idempotencyKey names one request: give it to the call");
  const keys = keysOf(defaults);
  const toPolicies = policyFinder();
  const toRecorder = (store: string | Recorder | null): Recorder | null =>
    typeof store === "string" ? recorderFor(store, keys) : store;
  const base: Settings = {
    recorder: toRecorder(defaults.store === undefined ? DEFAULT_FOLDER : defaults.store),
    actor: defaults.actor || env.SHIO_ACTOR || login(),
    jurisdiction: defaults.jurisdiction || env.SHIO_JURISDICTION || null,
    policies: toPolicies(defaults.policies ?? (env.SHIO_POLICIES || undefined)),
    vault: defaults.vault ?? false,
    signal: defaults.signal,
  };
  return (options) => {
    if (!options) return base;
    return {
      recorder: options.store === undefined ? base.recorder : toRecorder(options.store),
      actor: options.actor || base.actor,
      jurisdiction: options.jurisdiction || base.jurisdiction,
      policies: toPolicies(options.policies) ?? base.policies,
      vault: options.vault ?? base.vault,
      signal: options.signal ?? base.signal,
      idempotencyKey: options.idempotencyKey,
    };
  };
}

export function keysOf(options: LoadOptions): KeySettings {
  const { env } = process;
  return {
    signingKey: (options.signingKey ?? env.SHIO_SIGNING_KEY) || undefined,
    vaultKey: (options.vaultKey ?? env.SHIO_VAULT_KEY) || undefined,
    hashKey: (options.hashKey ?? env.SHIO_HASH_KEY) || undefined,
  };
}

/** Reads each folder when it is first named. */
function policyFinder(): (given: string | Policies | undefined) => Policies | null {
  const followed = new Map<string, Policies>();
  return (given) => {
    if (typeof given !== "string") return given ?? null;
    const policies = followed.get(given) ?? followPolicies(given);
    followed.set(given, policies);
    return policies;
  };
}

function recorderFor(store: string, keys: KeySettings): Recorder {
  const folder = isUrl(store) ? store : resolve(store);
  const name = JSON.stringify([folder, keys]);
  const recorder = recorders.get(name) ?? openRecorder(folder, keys);
  recorders.set(name, recorder);
  return recorder;
}

/** A container may run as a user who has no name. */
function login(): string | null {
  try {
    return userInfo().username;
  } catch {
    return null;
  }
}
