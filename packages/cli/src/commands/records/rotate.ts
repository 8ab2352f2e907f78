import { DEFAULT_FOLDER, findHashKey, loadSigner } from "@shio/ledger/node";
import { defineCommand } from "../../command.ts";
import { say, sayJson } from "../../terminal.ts";
import { AS_OPTION, JSON_OPTION, keySettings, text, toStaff, withLedger } from "./ledger.ts";

export const command = defineCommand({
  usage: "rotate [folder]",
  summary: "Hand a ledger from the key in SHIO_SIGNING_KEY to a new one",
  options: (parser) =>
    parser.positional("folder", { type: "string", default: DEFAULT_FOLDER }).options({
      to: { ...text("The new signing key, as SHIO_SIGNING_KEY would name it"), demandOption: true },
      reason: { ...text("Why"), default: "key rotation" },
      as: AS_OPTION,
      json: JSON_OPTION,
    }),
  async run(args) {
    const staff = toStaff(args);
    const next = await loadSigner(args.to);
    const losesHashKey = changesHashKey(args.to);
    const from = await withLedger(args.folder, async (ledger) => {
      const { id } = ledger.signer.key;
      await ledger.rotate(next, staff);
      return id;
    });
    if (args.json) {
      sayJson({ from, to: next.key.id });
      return 0;
    }
    say(`rotated from key ${from} to key ${next.key.id}`);
    say("  Give every writer the new key in SHIO_SIGNING_KEY. Auditors can keep the public key that they have.");
    if (losesHashKey) say("  The hash key does not rotate: set SHIO_HASH_KEY to the shio-hash.key beside the old key.");
    return 0;
  },
});

function changesHashKey(signingKey: string): boolean {
  const now = findHashKey(keySettings());
  const then = findHashKey({ ...keySettings(), signingKey });
  return now !== undefined && (then === undefined || Buffer.compare(now, then) !== 0);
}
