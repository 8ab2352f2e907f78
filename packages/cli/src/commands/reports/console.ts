import { once } from "node:events";
import { startConsole } from "@shio/console";
import { defineCommand } from "../../command.ts";
import { printable, say } from "../../terminal.ts";
import { FOLDER } from "../policies/options.ts";
import { AS_OPTION, PUBKEY_OPTION, text, toActor, trustedKeys } from "../records/ledger.ts";

export const command = defineCommand({
  usage: "console [folder]",
  summary: "Open a local page with the ledger's state, its decisions and the sign-off queue",
  options: (parser) =>
    parser.positional("folder", FOLDER).options({
      pubkey: PUBKEY_OPTION,
      as: AS_OPTION,
      key: text("Your own key, to sign approvals with"),
      policies: text("Policies that list who may approve (default: SHIO_POLICIES)"),
      port: { type: "number", requiresArg: true, describe: "On 127.0.0.1 (default: any that is free)" },
    }),
  async run(args) {
    const { folder, key, policies, port } = args;
    const actor = toActor(args.as);
    const { url, close } = await startConsole(folder, { keys: await trustedKeys(args), actor, key, policies, port });
    say(`${url}\n  Whoever has this address can sign as ${printable(actor)}. Press Ctrl-C to stop.`);
    await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    await close();
    return 0;
  },
});
