import { exec } from "node:child_process";
import { LedgerError } from "../../error.ts";
import { parseKey, type Signer } from "../../keys/keys.ts";
import { nodeCryptography } from "../cryptography.ts";

const TIMEOUT_MS = 30_000;
const SIGNATURE_BYTES = 64;

/**
 * Signs through a key service. `<command> public-key` prints the key in PEM. `<command> sign` reads a message on its
 * standard input and prints its Ed25519 signature, raw or in base64.
 */
export async function commandSigner(command: string): Promise<Signer> {
  const pem = (await run(command, "public-key", "")).toString();
  if (!pem.includes("BEGIN PUBLIC KEY")) throw failed("public-key", "printed no public key in PEM");
  const key = parseKey(nodeCryptography, pem);
  return {
    key,
    async sign(message) {
      const output = await run(command, "sign", message);
      const bytes = output.length === SIGNATURE_BYTES ? output : Buffer.from(output.toString(), "base64");
      const signature = bytes.toString("hex");
      if (key.verify(message, signature)) return signature;
      throw failed("sign", "printed something other than a pure Ed25519 signature by its public key");
    },
  };
}

function run(command: string, action: string, input: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { encoding: "buffer", timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    const child = exec(`${command} ${action}`, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      // The error's own message quotes the command, which may hold a PIN.
      const ending = error.killed ? `took more than ${TIMEOUT_MS / 1000} seconds` : `exited with ${error.code}`;
      reject(failed(action, ending, stderr.toString().trim().slice(-500) || undefined));
    });
    // A command that exits without reading is judged by its exit code and output.
    child.stdin?.on("error", () => undefined).end(input);
  });
}

function failed(action: string, what: string, hint?: string): LedgerError {
  return new LedgerError("signer_failed", `the signer command, asked for "${action}", ${what}`, hint);
}
