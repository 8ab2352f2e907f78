import { writeFileSync } from "node:fs";
import { openLedger } from "@shio/ledger";
import { FolderStore, loadSigner, nodeCryptography, nodeRandomHex } from "@shio/ledger/node";
import { compileSources, startProgram, toImage } from "@shio/loader";
import { sourcesAt, toPlatform } from "@shio/loader/node";
import { project } from "./project.ts";

export const HOSTILE = '<img src=x onerror="document.title=1"> `|*[a](b) <!channel>';

/** A list that has always been in force, and names one controller. */
export const APPROVERS = `
  approvers "Staff" version 1:
      effective 2020-01-01
      source "The board"
      approved_by "The board"
      "e-1": { roles: ["controller"], key: "MCowBQYDK2VwAyEA2+mCyjzzXVfO1bUwrBNkT9KOobOmskNcw5mk6lfKlyo=" }`;

export const LOANS = `
  regulated
  import bank
  LIMIT = 900
  type Slip:
      name: str pii
      grams: int
      note: str unchecked
  codes:
      NOT_ON_SLIP: "We could not confirm the weight."
  agent weigh(slip: Source, asked: int, llm):
      read gold: Slip from slip by llm:
          Read the valuer's slip.
      check on_slip as NOT_ON_SLIP: f"{gold.grams} g" in slip.text, "the slip does not say {gold.grams} g: {gold.note}"
      check enough after on_slip: asked <= gold.grams * 100
      signoff LEND when amount > LIMIT by role "controller"
      rule decide:
          if checks.failures():
              return {"action": "REFER"}
          return {"action": "LEND", "amount": asked, "to": gold.name, "note": gold.note}
      return decide
  settle LEND from weigh:
      return bank.pay(outcome["amount"], decision_id)`;

/** Twelve decisions a day from 2 November 2026 to 31 January 2027, across the new year, by the real runtime on a set clock. */
export async function quarter({ faulty, days = 91, note = "fine" }) {
  const folder = project({ "main.shio": LOANS, "bank.mjs": "export const pay = () => null;" });
  folder.sign();
  let now = 0;
  const signer = await loadSigner(folder.env.SHIO_SIGNING_KEY);
  const ledger = openLedger({
    store: new FolderStore(folder.path("records")),
    signer,
    crypto: nodeCryptography,
    now: () => now,
    randomHex: nodeRandomHex,
  });
  const base = toPlatform(folder.folder, { warn() {} });
  const platform = { ...base, folder: ".", network: { ...base.network, now: () => now } };
  const hosts = {
    hostFiles: [{ file: "bank.mjs", sha256: "0".repeat(64) }],
    hostModules: [["./bank.mjs", async () => ({ pay: () => null })]],
  };
  const image = toImage(compileSources(sourcesAt(folder.path("main.shio"))), hosts);
  const { weigh } = await startProgram(image, platform, () => ({
    recorder: ledger,
    actor: "branch",
    jurisdiction: null,
    policies: null,
    vault: false,
  }));
  for (let day = 0; day < days; day++) {
    now = Date.UTC(2026, 10, 2 + day, day === 0 ? 0 : 23, day === 0 ? 0 : 59, day === 0 ? 0 : 59);
    const decisions = Array.from({ length: 12 }, (_, n) => {
      const misreads = (day * 12 + n) % 40 === 0 || (faulty && day >= 56 && day < 63 && n < 6);
      const raw = JSON.stringify({ name: "Kavya Menon", grams: misreads ? 99 : 42, note });
      const served = (faulty && day >= 70 ? "b" : "a").repeat(64);
      const reply =
        faulty && day >= 77 && day < 84
          ? { ok: false, cause: "timeout", message: "down", raw: null, served: null }
          : { ok: true, raw, served };
      const llm = {
        identity: { provider: "ollama", name: "qwen3:8b", pin: "aaaaaaaaaaaa" },
        ask: async () => ({ ...reply, usage: null }),
      };
      return weigh({
        slip: { name: `slip ${note}`, text: `Kavya Menon, 42 g. ${note}` },
        asked: faulty && day === 1 && n === 1 ? 1000 : 500,
        llm,
      });
    });
    await Promise.all(decisions);
  }
  await ledger.close();
  writeFileSync(folder.path("clock.mjs"), "Date.now = () => Date.UTC(2027, 0, 31, 23, 59, 59);");
  folder.env.NODE_OPTIONS = "--import ./clock.mjs";
  return folder;
}
