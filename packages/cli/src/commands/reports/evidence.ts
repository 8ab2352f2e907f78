import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { CheckedProgram } from "@shio/boundary";
import { buildPack, checkPack, gatherEvidence, MANIFEST } from "@shio/evidence";
import { type Body, type Key, LedgerError, type StoreReader } from "@shio/ledger";
import { nodeCryptography as crypto, loadSigner, loadVaultKey, readingLedger } from "@shio/ledger/node";
import { checkSources } from "@shio/loader";
import { keptSources } from "@shio/loader/node";
import { approversIn, loadPolicies } from "@shio/policy/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";
import { FOLDER, POLICY_OPTIONS, toDate } from "../policies/options.ts";
import { counted, keySettings, text, trustedKeys } from "../records/ledger.ts";
import { progress } from "../records/report.ts";

/** What a file manager leaves in a folder that it has shown. */
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/;

export const command = defineCommand({
  usage: "evidence [folder]",
  summary: "Build the evidence pack for a period, or check one",
  options: (parser) =>
    parser.positional("folder", FOLDER).options({
      from: text("The first day, as YYYY-MM-DD"),
      to: text("The last day"),
      output: { ...text("The new folder to write"), alias: ["o", "out"] },
      check: text("A pack to check, instead"),
      pubkey: { type: "string", array: true, nargs: 1, describe: "A public key that you trust (repeatable)" },
      vaults: { type: "boolean", default: true, describe: "--no-vaults verifies all but the vaults" },
      ...POLICY_OPTIONS,
    }),
  async run(args) {
    const { folder, output, jurisdiction, vaults, policies = process.env.SHIO_POLICIES } = args;
    const keys = await trustedKeys(args);
    if (args.check !== undefined) return check(args.check, keys, args.json);
    if (!args.from || !args.to || !output)
      throw new UsageError("a pack needs --from, --to and -o", "To verify a pack, give --check PACK.");
    const [from, to, { signingKey, vaultKey }] = [toDate(args.from), toDate(args.to), keySettings()];
    if (from > to) throw new UsageError(`--from ${from} is after --to ${to}`);
    if (existsSync(output) && readdirSync(output).length > 0)
      throw new UsageError(`${output} is not empty`, "A pack is never overwritten. Name a new folder.");
    if (!signingKey)
      throw new UsageError(
        "a pack is signed, so this needs a signing key",
        "Set SHIO_SIGNING_KEY to the path of its .key file.",
      );
    const [signer, { show, clear }] = [await loadSigner(signingKey), progress()];
    const rules = policies ? { policies: loadPolicies(policies), vet: approversIn(policies) } : {};
    const options = {
      crypto,
      keys,
      vaults,
      vaultKey: loadVaultKey(vaultKey),
      from,
      to,
      jurisdiction,
      now: Date.now(),
      ...rules,
    };
    const { data, files } = await readingLedger(folder, async (store) => {
      const data = await gatherEvidence({ ...options, store, onProgress: show }).finally(clear);
      return { data, files: await buildPack(data, { signer, crypto, programOf: (stamp) => programOf(store, stamp) }) };
    });
    for (const [name, content] of files) {
      mkdirSync(dirname(join(output, name)), { recursive: true });
      writeFileSync(join(output, name), content);
    }
    const { verdict } = data.integrity;
    if (args.json) sayJson(data);
    else
      say(
        `the ledger is ${paint(verdict === "VERIFIED" ? "green" : "red", verdict)}\nwrote ${printable(output)}: ${counted(data.decisions, "decision")}, ${counted(data.monitoring.flags.length, "flag")}`,
      );
    return verdict === "VERIFIED" ? 0 : 1;
  },
});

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
  if (!existsSync(pack)) throw new UsageError(`there is no folder ${pack}`);
  if (keys.length === 0)
    throw new UsageError(
      "anyone could have made a pack, so checking needs a key",
      "Add --pubkey with a key that you trust.",
    );
  const entries = readdirSync(pack, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const named = entries.map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }));
  // A link could lead anywhere, so it counts as a file that holds nothing.
  const files = new Map(
    named.map(({ entry, path }) => [
      relative(pack, path).replaceAll(sep, "/"),
      entry.isFile() ? readFileSync(path) : "",
    ]),
  );
  for (const name of files.keys()) if (LITTER.test(name)) files.delete(name);
  const problems = files.has(MANIFEST)
    ? checkPack(files, String(files.get(MANIFEST)), keys, crypto)
    : [{ word: "MISSING", file: MANIFEST, message: "it was deleted" }];
  const verdict = problems.length > 0 ? "FAILED" : "VERIFIED";
  if (json) sayJson({ verdict, problems });
  else {
    for (const { word, file, message } of problems)
      say(`  ${paint("red", "PROBLEM")} ${printable(`${word} ${file}: ${message}`)}`);
    say(
      problems.length > 0
        ? `${paint("red", verdict)}: ${counted(problems.length, "problem")}`
        : `${paint("green", verdict)}: the pack is as it was signed`,
    );
  }
  return problems.length > 0 ? 1 : 0;
}
