import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { FolderStore, nodeCryptography } from "@shio/ledger/node";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { project } from "../project.ts";
import { decide } from "./decide.ts";

const PROGRAM = `regulated
import re
from datetime import date

type Slip:
    customer: str as Name
    phone: str as PhoneNumber
    mail: str as Email
    grams: decimal
    valued: date

codes:
    STALE: "The valuation is too old."

model saved = replay(lambda request: '{"customer": "Zoë Ndiayé", "phone": "050 123 4567", "mail": "zoe@mail.example", "grams": 42.50, "valued": "2026-12-01"}')

agent lend(slip: str, asked: decimal):
    limits = in_force("Limits")
    read gold: Slip from slip by saved:
        Read this slip, on which {asked:,.2f} is asked.
    check on_slip: re.search(rf"\\b{gold.grams} g\\b", slip) is not None
    check fresh as STALE: (date.today() - gold.valued).days < 30, "valued on {gold.valued}"
    check unused: gold.grams > 0
    signoff OFFER when amount > 1000 by role "manager"
    rule decision:
        if not on_slip:
            return {"action": "REFER"}
        share = limits.share if fresh else limits.share / 2
        return {"action": "OFFER", "to": gold.customer, "amount": min(asked, gold.grams * 250 * share), "serial": 2 ** 70}
    return decision
`;

const POLICY = `policy "Handling" version 1:
    effective 2027-01-01
    applies_to "AE"
    Email: clear
    PhoneNumber: hashed
    Name: vault, retain 5 years

table "Limits" version 1:
    effective 2027-04-01
    share: 0.85
`;

/** All that the host gives QuickJS. */
const HOST = `
  globalThis.TextEncoder = class {
    encode = (text) => Uint8Array.from(unescape(encodeURIComponent(text)), (unit) => unit.charCodeAt(0));
  };
  globalThis.TextDecoder = class {
    decode = (bytes) => decodeURIComponent(escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
  };`;

async function inQuickJs(given) {
  const { getQuickJS } = createRequire(join(process.env.SHIO_TOOLS, "engines", "package.json"))("quickjs-emscripten");
  const entryPoints = [fileURLToPath(new URL("decide.ts", import.meta.url))];
  const options = {
    bundle: true,
    format: "iife",
    globalName: "shio",
    platform: "neutral",
    mainFields: ["module", "main"],
  };
  const [{ text }] = buildSync({ entryPoints, conditions: ["shio-source"], write: false, ...options }).outputFiles;
  const vm = (await getQuickJS()).newContext();
  const promise = vm.unwrapResult(vm.evalCode(`${HOST}${text}; shio.decide(${JSON.stringify(given)}).then(${toJson})`));
  vm.runtime.executePendingJobs();
  const ended = vm.dump(promise);
  expect(ended).toEqual({ type: "fulfilled", value: expect.any(String) });
  return JSON.parse(ended.value);
}

const toJson = (result) => JSON.stringify(result, (_, value) => (typeof value === "bigint" ? `${value}n` : value));

test("QuickJS in WebAssembly parses, checks, runs and signs, to the very bytes that Node writes to disk", async () => {
  const folder = project();
  folder.sign();
  const inputs = { slip: "Zoë Ndiayé 💍, 050-123-4567, zoe@mail.example. Net 42.50 g.", asked: "9000" };
  const given = { program: PROGRAM, policy: POLICY, key: folder.read("keys/shio-signing.key"), inputs };
  const node = await decide(given, nodeCryptography, new FolderStore(folder.path("records")));
  const { outcome, warnings, files } = await inQuickJs(given);

  expect(outcome).toEqual(JSON.parse(toJson(node.outcome)));
  expect(outcome).toMatchObject({ status: "PENDING", decided: { to: "Zoë Ndiayé", amount: "4515.62500" } });
  expect(warnings).toEqual(["unconsulted-check"]);
  expect(files.map(([name]) => name.split(/[-/.]/)[0]).sort()).toEqual(["ledger", "lend", "programs", "vault"]);
  for (const [name, bytes] of files) {
    expect(Buffer.from(bytes).toString("latin1"), name).toBe(readFileSync(folder.path(`records/${name}`), "latin1"));
  }
  expect(folder.verify().stdout).toMatch(/\nVERIFIED\n$/);
});
