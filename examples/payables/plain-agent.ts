// The same job in plain TypeScript: whatever the model reads is paid. npx tsx plain-agent.ts [MODEL]

import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { ollama, readSource } from "shio";
import { transfer } from "./bank-client.ts";

interface Invoice {
  supplier: string;
  order: string;
  account: string;
  total: number;
}

const [model = "replay"] = process.argv.slice(2);
const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const saved: Record<string, Invoice> = JSON.parse(readFileSync(beside("replies.json"), "utf8"));

for (const file of readdirSync(beside("invoices"))
  .filter((name) => name.endsWith(".pdf"))
  .sort()) {
  const { supplier, order, account, total } = (model === "replay" && saved[file]) || (await ask(file));
  const details = { payer: "plain", payee: supplier, account: account.replace(/\W/g, ""), reference: order };
  await transfer({ ...details, amount: total.toFixed(2) }, randomUUID());
  console.log(`PAID  ${file}  ${total.toLocaleString("en", { minimumFractionDigits: 2 })} to ${details.account}`);
}

async function ask(file: string): Promise<Invoice> {
  if (model === "replay") throw new Error(`${file} has no saved reply; name a model`);
  const { text } = await readSource(beside(`invoices/${file}`));
  const string = { type: "string" };
  const properties = { supplier: string, order: string, account: string, total: { type: "number" } };
  const reply = await ollama(model).ask({
    prompt: `Read this invoice: the supplier, our order's number, the IBAN to pay and the total, as JSON.\n\n${text}`,
    images: [],
    schema: { type: "object", properties, required: Object.keys(properties) },
    schemaName: "Invoice",
  });
  if (!reply.ok) throw new Error(reply.message);
  return JSON.parse(reply.raw);
}
