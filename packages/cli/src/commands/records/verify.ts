import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  isProof,
  isUrl,
  type Key,
  LedgerError,
  type Report,
  type Verdict,
  verifyLedger,
  verifyProof,
} from "@shio/ledger";
import { DEFAULT_FOLDER, loadKey, loadVaultKey, nodeCryptography, noLedger, withReader } from "@shio/ledger/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { sayJson } from "../../terminal.ts";
import { JSON_OPTION, keySettings, readNamedFile, text, trustedKeys } from "./ledger.ts";
import { progress, sayProofReport, sayReport } from "./report.ts";

const EXIT_CODES: Record<Verdict, ExitCode> = { VERIFIED: 0, FAILED: 1, UNTRUSTED: 2 };

interface Choices {
  head?: string;
  checkpoint?: string;
  everySignature?: boolean;
  vaults: boolean;
  signerPubkey?: string[];
  policies?: string;
}

export const command = defineCommand({
  usage: "verify [folder]",
  summary: "Check a ledger of signed records, or one proof",
  options: (parser) =>
    parser
      .positional("folder", {
        type: "string",
        default: DEFAULT_FOLDER,
        describe: "Or a postgres:// URL, or a file from shio prove",
      })
      .options({
        pubkey: { type: "string", array: true, nargs: 1, describe: "A public key that you trust (repeatable)" },
        "signer-pubkey": {
          type: "string",
          array: true,
          nargs: 1,
          describe: "An approver's own public key (repeatable)",
        },
        policies: text("Policies that list who may approve (default: SHIO_POLICIES)"),
        secret: text("The secret, for a ledger signed with hmac:"),
        head: text("A head printed earlier; fails unless the ledger still ends there"),
        checkpoint: text("A file from shio anchor; fails unless the ledger has only grown since"),
        "every-signature": { type: "boolean", describe: "Check every signature and open every commitment" },
        vaults: { type: "boolean", default: true, describe: "--no-vaults checks all but the vaults" },
        json: JSON_OPTION,
      }),
  async run(args) {
    const keys = await trustedKeys(args);
    const target = basename(args.folder) === "ledger.jsonl" ? dirname(args.folder) : args.folder;
    if (!isUrl(target) && !existsSync(target)) throw noLedger(target);
    if (!isUrl(target) && !statSync(target).isDirectory()) return verifyFile(target, keys, args);
    const report = await verifyFolder(target, keys, args);
    if (args.json) sayJson(report);
    else sayReport(report);
    return EXIT_CODES[report.verdict];
  },
});

export async function verifyFolder(folder: string, keys: Key[], choices: Choices): Promise<Report> {
  const { head, checkpoint, everySignature, vaults, policies = process.env.SHIO_POLICIES } = choices;
  const { show, clear } = progress();
  try {
    const options = {
      crypto: nodeCryptography,
      keys,
      head,
      checkpoint: checkpoint === undefined ? undefined : readNamedFile(checkpoint),
      everySignature,
      vet: policies ? (await import("@shio/policy/node")).approversIn(policies) : undefined,
      signerKeys: choices.signerPubkey?.map(loadKey),
      vaults,
      vaultKey: vaults ? loadVaultKey(keySettings().vaultKey) : undefined,
      onProgress: show,
    };
    return await withReader(folder, (store) => verifyLedger({ ...options, store }));
  } catch (error) {
    throw explain(error, folder);
  } finally {
    clear();
  }
}

function explain(error: unknown, folder: string): unknown {
  if (error instanceof LedgerError && error.code === "no_ledger") {
    if (!existsSync(join(folder, "evidence.md"))) return noLedger(folder);
    return new UsageError(`${folder} is an evidence pack, and not a ledger`, `Run shio evidence --check ${folder}`);
  }
  if (!(error instanceof Error && "code" in error && /vault/.test(error.message))) return error;
  if (error.code === "EACCES") return new UsageError(error.message, "Add --no-vaults to verify the rest.");
  if (error.code !== "no_key" && error.code !== "wrong_key") return error;
  return new UsageError(error.message, "Set SHIO_VAULT_KEY to its key, or add --no-vaults to verify the rest.");
}

function verifyFile(path: string, keys: Key[], { head, checkpoint, json }: Choices & { json?: boolean }): ExitCode {
  const proof = readNamedFile(path);
  if (!isProof(proof)) {
    throw new UsageError(
      `${path} is neither a folder nor a proof`,
      "Verify a record's folder, or what shio prove writes.",
    );
  }
  if (head !== undefined || checkpoint !== undefined) {
    throw new UsageError("--head and --checkpoint are for a folder; a proof carries its own checkpoint");
  }
  const report = verifyProof(proof, { crypto: nodeCryptography, keys });
  if (json) sayJson(report);
  else sayProofReport(report);
  return EXIT_CODES[report.verdict];
}
