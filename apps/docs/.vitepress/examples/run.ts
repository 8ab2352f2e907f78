// What `shio check`, `run`, `show` and `verify` do, on the portable packages, with files and a ledger in memory.

import { analyseFlow, flowWarnings } from "@shio/boundary";
import { compileProgram } from "@shio/compiler";
import {
  type Body,
  portableCryptography as cryptography,
  type Ledger,
  MemoryStore,
  openLedger,
  parseSigner,
  readOpened,
  spell,
  verifyLedger,
} from "@shio/ledger";
import { allErrors, checkSources, type Platform, runProgram, toImage } from "@shio/loader";
import { type Diagnostic, renderDiagnostic, type Span } from "@shio/parser";
import { PolicyError, parsePolicies } from "@shio/policy";

/** The first is the program. */
export type Files = [name: string, text: string][];

export interface Result {
  findings: { file: string; span: Span; severity: "error" | "warning"; message: string; rendered: string }[];
  decisions: { rows: Row[]; record: string; entry: string }[];
  /** What the command would print, and how it ended. */
  rows: Row[];
}

export type Row = [word: string, tone: "good" | "bad" | "note" | "", text: string];

const MOST_DECISIONS = 10;
const MOST_PRINTED = 10_000;

/** What precedes an Ed25519 seed in a private key's DER. */
const KEY_PREFIX = "MC4CAQAwBQYDK2VwBCIEIA==";

export async function run(files: Files): Promise<Result> {
  const result: Result = { findings: [], decisions: [], rows: [] };
  try {
    await checkAndRun(files, result);
  } catch (error) {
    if (error instanceof PolicyError && error.diagnostics.length > 0)
      result.findings = error.diagnostics.map(toFinding);
    else result.rows.push(toErrorRow(error));
  }
  return result;
}

async function checkAndRun(files: Files, result: Result): Promise<void> {
  const texts = new Map(files);
  const program = checkSources({ entry: files[0]?.[0] ?? "", read: (path) => texts.get(path) });
  const errors = await allErrors(program);
  result.findings = (errors.length > 0 ? errors : flowWarnings(analyseFlow(program))).map(toFinding);
  if (errors.length > 0) return;

  const policyFiles = files.filter(([name]) => name.endsWith(".policy"));
  const policies = policyFiles.length > 0 ? parsePolicies(Object.fromEntries(policyFiles)) : null;
  const recorder = await newLedger();
  let printed = "";
  const platform = toPlatform(texts, (text) => {
    if (printed.length < MOST_PRINTED) printed += text.slice(0, MOST_PRINTED);
  });
  const settings = { recorder, policies, actor: "you", jurisdiction: null, vault: false, signal: undefined };
  const ending = await runProgram(toImage(compileProgram(program)), platform, settings).catch((error: Error) => error);

  if (printed) result.rows.push(["printed", "", printed.trimEnd()]);
  if (ending instanceof Error) result.rows.push(toErrorRow(ending));
  await addDecisions(recorder, result);
  if (result.decisions.length === 0 && "json" in ending && ending.json) result.rows.push(["returned", "", ending.json]);
}

/** Its keys are made for this one run. */
async function newLedger(): Promise<Ledger> {
  const der = btoa(atob(KEY_PREFIX) + String.fromCharCode(...randomBytes(32)));
  const signer = parseSigner(cryptography, `-----BEGIN PRIVATE KEY-----\n${der}\n-----END PRIVATE KEY-----`);
  const ledger = openLedger({ store: new MemoryStore(), signer, crypto: cryptography, now: Date.now, randomHex });
  await ledger.useHashKey(randomBytes(32));
  return ledger;
}

function toPlatform(texts: ReadonlyMap<string, string>, print: (text: string) => void): Platform {
  const missing = (path: string): never => {
    throw Object.assign(new Error(`this example has no file ${path}`), { code: "ENOENT" });
  };
  const readText = (path: string): string => texts.get(path) ?? missing(path);
  return {
    crypto: cryptography,
    randomHex,
    network: {
      fetch: () => Promise.reject(new Error("an example reaches no network")),
      env: () => undefined,
      after(ms, action) {
        const timer = setTimeout(action, ms);
        return () => clearTimeout(timer);
      },
      now: Date.now,
      random: Math.random,
    },
    files: {
      readText,
      readBase64: missing,
      readPdf: missing,
      list: () => [...texts.keys()].sort(),
      beside: (path) => path,
    },
    argv: [],
    print,
    warn: (message) => print(`${message}\n`),
  };
}

async function addDecisions(ledger: Ledger, result: Result): Promise<void> {
  const { store, signer } = ledger;
  const lines: string[] = [];
  for await (const chunk of store.entries()) lines.push(...chunk);
  const entries = lines.map((line) => JSON.parse(line)).filter(({ kind }) => kind === "decision");
  for (const entry of entries.slice(0, MOST_DECISIONS)) {
    const { record, body } = await readOpened(ledger, await ledger.decision(entry.decision));
    result.decisions.push({
      rows: toRows(body),
      record: JSON.stringify(record, null, 2),
      entry: JSON.stringify(entry, null, 2),
    });
  }
  if (entries.length === 0) return;
  const { verdict, decisions } = await verifyLedger({ store, crypto: cryptography, keys: [signer.key] });
  const counted = decisions === 1 ? "1 decision" : `${decisions} decisions`;
  result.rows.push([verdict, verdict === "VERIFIED" ? "good" : "bad", `${counted}, signed by key ${signer.key.id}`]);
}

function toRows({ reads, checks, reasons, signoff, error, outcome }: Body): Row[] {
  const rows = reads.map(({ name, cause, value, error: why }): Row => {
    return cause
      ? ["read", "bad", `${name} = null (${cause}): ${spell(why)}`]
      : ["read", "", `${name} = ${spell(value)}`];
  });
  for (const { kind, name, passed, skipped, detail } of checks) {
    if (skipped) rows.push(["skipped", "", name]);
    else if (kind === "when" && detail === null) rows.push(["when", "", `${name} = ${passed ? "True" : "False"}`]);
    else if (passed) rows.push(["passed", "good", name]);
    else rows.push(["FAILED", "bad", detail === null ? name : `${name}: ${spell(detail)}`]);
  }
  for (const { code, text } of reasons) rows.push(["reason", "note", text ? `${code}: ${text}` : code]);
  if (!error) rows.push(["outcome", "", spell(outcome)]);
  if (signoff) rows.push(["PENDING", "note", `waits for ${signoff.roles.join(" and ")}`]);
  return rows;
}

function toFinding(diagnostic: Diagnostic): Result["findings"][number] {
  const { file, span, severity, message } = diagnostic;
  return { file: file.path, span, severity, message, rendered: renderDiagnostic(diagnostic) };
}

function toErrorRow(error: unknown): Row {
  return ["error", "bad", error instanceof Error ? error.message : String(error)];
}

function randomBytes(count: number): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(count));
}

function randomHex(count: number): string {
  return Array.from(randomBytes(count), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
