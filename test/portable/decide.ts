// From source text to a signed record, on nothing but the portable packages. The clock and the randomness are fixed.

import { analyseFlow, flowWarnings } from "@shio/boundary";
import { MemoryStore, openLedger, parseSigner, portableCryptography } from "@shio/ledger";
import { compileSources, startProgram, toImage } from "@shio/loader";
import { parsePolicies } from "@shio/policy";

export async function decide(given, crypto = portableCryptography, store = new MemoryStore()) {
  let draws = 0;
  const now = () => Date.UTC(2027, 3, 2, 9, 30);
  const randomHex = (bytes) => crypto.sha256(`draw ${draws++}`).slice(0, 2 * bytes);
  const key = (byte) => new Uint8Array(32).fill(byte);

  const recorder = openLedger({
    store,
    crypto,
    now,
    randomHex,
    signer: parseSigner(crypto, given.key),
    vaultKey: key(1),
  });
  await recorder.useHashKey(key(2));
  const policies = parsePolicies({ "rules.policy": given.policy }, crypto);
  const settings = { recorder, policies, actor: "e-1", jurisdiction: "AE", vault: false };
  const compiled = compileSources({
    entry: "lend.shio",
    read: (path) => (path === "lend.shio" ? given.program : undefined),
  });
  const { lend } = await startProgram(
    toImage(compiled),
    { crypto, randomHex, network: { now }, argv: [] },
    () => settings,
  );
  const outcome = await lend(given.inputs);
  await recorder.close();
  const files = Array.from(store.toFolder?.() ?? [], ([name, bytes]) => [name, [...bytes]]);
  return { outcome, warnings: flowWarnings(analyseFlow(compiled.checked)).map(({ code }) => code), files };
}
