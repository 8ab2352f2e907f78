import { type Exported, exportLedger, type Key, LedgerError, showPlace } from "@shio/ledger";
import { nodeCryptography as crypto, openStore, readingLedger } from "@shio/ledger/node";
import { defineCommand, UsageError } from "../../command.ts";
import { paint, printable, say, sayJson, warn } from "../../terminal.ts";
import { counted, JSON_OPTION, PUBKEY_OPTION, trustedKeys } from "./ledger.ts";
import { progress, sayReport } from "./report.ts";
import { verifyFolder } from "./verify.ts";

export const command = defineCommand({
  usage: "export <from> <to>",
  summary: "Copy a ledger between folders and PostgreSQL, and verify the copy",
  options: (parser) =>
    parser
      .positional("from", { type: "string", demandOption: true, describe: "A folder or a postgres:// URL" })
      .positional("to", { type: "string", demandOption: true, describe: "The same: new, or an earlier export" })
      .options({
        vaults: { type: "boolean", default: true, describe: "--no-vaults leaves them behind, for an auditor" },
        pubkey: PUBKEY_OPTION,
        json: JSON_OPTION,
      }),
  async run({ from, to, vaults, pubkey, json }) {
    const keys = await trustedKeys({ pubkey });
    const exported = await copy(from, to, keys, vaults).catch(refuse);
    if (!exported) return 1;
    const report = await verifyFolder(to, keys, { vaults, head: exported.head });
    if (json) sayJson({ copied: exported.copied, ...report });
    else {
      say(printable(`copied ${counted(exported.copied, "entry", "entries")} to ${showPlace(to)}`));
      sayReport(report);
    }
    return report.verdict === "FAILED" ? 1 : 0;
  },
});

function copy(source: string, target: string, keys: Key[], vaults: boolean): Promise<Exported> {
  const { show, clear } = progress();
  return readingLedger(source, async (from) => {
    const to = await openStore(target);
    try {
      return await exportLedger({ from, to, crypto, keys, vaults, onProgress: show });
    } finally {
      clear();
      await to.close();
    }
  });
}

function refuse(error: unknown): undefined {
  if (error instanceof Error && "code" in error && error.code === "EACCES" && /vault/.test(error.message)) {
    throw new UsageError(error.message, "Add --no-vaults to copy the rest.");
  }
  if (!(error instanceof LedgerError && error.code === "tampered")) throw error;
  warn(`${paint("red", "REFUSED", process.stderr)}: ${printable(error.message)}`);
}
