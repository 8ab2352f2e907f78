import type { CheckedProgram } from "@shio/boundary";
import { buildPack, checkPack, type EvidenceData, gatherEvidence, MANIFEST } from "@shio/evidence";
import { type Body, type Key, LedgerError, type StoreReader } from "@shio/ledger";
import { nodeCryptography as crypto, loadSigner, loadVaultKey, readingLedger } from "@shio/ledger/node";
import { checkSources } from "@shio/loader";
import { keptSources } from "@shio/loader/node";
import { approversIn, loadPolicies } from "@shio/policy/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";
import { FOLDER, POLICY_OPTIONS, toDate } from "../policies/options.ts";
import { counted, keySettings, PUBKEY_OPTION, text, trustedKeys } from "../records/ledger.ts";
import { progress } from "../records/report.ts";
import { checkUnused, readPack, writePack } from "./pack-folder.ts";

export const command = defineCommand({
  usage: "evidence [folder]",
  summary: "Build the evidence pack for a period, or check one",
  options: (parser) =>
    parser.positional("folder", FOLDER).options({
      from: text("The first day, as YYYY-MM-DD"),
      to: text("The last day"),
      output: { ...text("The new folder to write"), alias: ["o", "out"] },
      check: text("A pack to check, instead"),
      pubkey: PUBKEY_OPTION,
      vaults: { type: "boolean", default: true, describe: "--no-vaults verifies all but the vaults" },
      ...POLICY_OPTIONS,
    }),
  async run(args) {
    const keys = await trustedKeys(args);
    return args.check === undefined ? build(args, keys) : check(args.check, keys, args.json);
  },
});

interface Arguments {
  folder: string;
  from?: string;
  to?: string;
  output?: string;
  vaults: boolean;
  policies?: string;
  jurisdiction?: string;
  json?: boolean;
}

async function build(args: Arguments, keys: Key[]): Promise<ExitCode> {
  const { folder, output, jurisdiction, vaults, policies = process.env.SHIO_POLICIES } = args;
  if (!args.from || !args.to || !output) {
    throw new UsageError("a pack needs --from, --to and -o", "To verify a pack, give --check PACK.");
  }
  const period = toPeriod(args.from, args.to);
  checkUnused(output);
  const signer = await packSigner();
  const rules = policies ? { policies: loadPolicies(policies), vet: approversIn(policies) } : {};
  const vaultKey = loadVaultKey(keySettings().vaultKey);
  const options = { crypto, keys, vaults, vaultKey, jurisdiction, now: Date.now(), ...period, ...rules };
  const { show, clear } = progress();
  const data = await readingLedger(folder, async (store) => {
    const gathered = await gatherEvidence({ ...options, store, onProgress: show }).finally(clear);
    writePack(output, await buildPack(gathered, { signer, crypto, programOf: (stamp) => programOf(store, stamp) }));
    return gathered;
  });
  if (args.json) sayJson(data);
  else sayBuilt(data, output);
  return data.integrity.verdict === "VERIFIED" ? 0 : 1;
}

function toPeriod(first: string, last: string): { from: string; to: string } {
  const [from, to] = [toDate(first), toDate(last)];
  if (from > to) throw new UsageError(`--from ${from} is after --to ${to}`);
  return { from, to };
}

function packSigner(): ReturnType<typeof loadSigner> {
  const { signingKey } = keySettings();
  if (signingKey) return loadSigner(signingKey);
  const hint = "Set SHIO_SIGNING_KEY to the path of its .key file.";
  throw new UsageError("a pack is signed, so this needs a signing key", hint);
}

function sayBuilt({ integrity: { verdict }, decisions, monitoring }: EvidenceData, output: string): void {
  say(`the ledger is ${paint(verdict === "VERIFIED" ? "green" : "red", verdict)}`);
  say(`wrote ${printable(output)}: ${counted(decisions, "decision")}, ${counted(monitoring.flags.length, "flag")}`);
}

async function programOf(store: StoreReader, stamp: Body["program"]): Promise<CheckedProgram | undefined> {
  try {
    const program = checkSources(await keptSources({ store, crypto }, stamp));
    return program.diagnostics.length === 0 ? program : undefined;
  } catch (error) {
    if (error instanceof LedgerError) return undefined;
    throw error;
  }
}

function check(pack: string, keys: Key[], json?: boolean): ExitCode {
  const files = readPack(pack);
  if (keys.length === 0) {
    const hint = "Add --pubkey with a key that you trust.";
    throw new UsageError("anyone could have made a pack, so checking needs a key", hint);
  }
  const problems = files.has(MANIFEST)
    ? checkPack(files, String(files.get(MANIFEST)), keys, crypto)
    : [{ word: "MISSING", file: MANIFEST, message: "it was deleted" }];
  if (json) sayJson({ verdict: problems.length > 0 ? "FAILED" : "VERIFIED", problems });
  else sayChecked(problems.map(({ word, file, message }) => `${word} ${file}: ${message}`));
  return problems.length > 0 ? 1 : 0;
}

function sayChecked(problems: readonly string[]): void {
  for (const problem of problems) say(`  ${paint("red", "PROBLEM")} ${printable(problem)}`);
  if (problems.length > 0) say(`${paint("red", "FAILED")}: ${counted(problems.length, "problem")}`);
  else say(`${paint("green", "VERIFIED")}: the pack is as it was signed`);
}
