// What `npm start` shows: the whole path from an email to a verified record, in a folder that is removed afterwards.

import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "shio-demo-"));
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SHIO_")));

try {
  cpSync(join(root, "examples", "injection"), cwd, { recursive: true });
  step("An agent that acts on whatever the model says does not compile.", "check inbox_unsafe.shio", 1);
  step(
    "This one has a check and a rule. An email talks the model into forwarding the invoices; they are held.",
    "run inbox.shio",
  );
  step("An honest email goes through.", "run inbox.shio replay clean");
  step("A regulated program needs a key.", "keygen keys");
  env.SHIO_SIGNING_KEY = join("keys", "shio-signing.key");
  step("With SHIO_SIGNING_KEY set, its decision is signed.", "run signed.shio --traces records");
  step("Anyone who has the public key can check it.", "verify records --pubkey keys/shio-signing.pub");
  editCopy();
  step("In a copy, someone has changed where the invoice went.", "verify edited --pubkey keys/shio-signing.pub", 1);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}

function step(story, command, expectedStatus = 0) {
  console.log(`\n# ${story}\n$ shio ${command}`);
  const args = [join(root, "bin", "shio.js"), ...command.split(" ")];
  const { status } = spawnSync(process.execPath, args, { cwd, env, stdio: ["ignore", 1, 1] });
  if (status !== expectedStatus) throw new Error(`shio ${command} exited with ${status}, not ${expectedStatus}`);
}

function editCopy() {
  const copy = join(cwd, "edited");
  cpSync(join(cwd, "records"), copy, { recursive: true });
  const record = join(
    copy,
    readdirSync(copy).find((name) => name.startsWith("handle-")),
  );
  writeFileSync(record, readFileSync(record, "utf8").replaceAll("payables@", "intruder@"));
}
