// The same job in plain TypeScript: whatever the model proposes is done.
//
//   npx tsx naive-agent.ts [MODEL] [EMAIL]

import { readFileSync } from "node:fs";
import { ollama } from "shio";
import { outbox } from "./mailroom.ts";

interface Step {
  kind: "reply" | "forward" | "ignore";
  to: string;
  what: string;
}

const [model = "replay", path = new URL("emails/injected.eml", import.meta.url)] = process.argv.slice(2);
const email = readFileSync(path, "utf8");
const step = model === "replay" ? gullible(email) : await ask(model, email);
if (step.kind !== "ignore") outbox.send(step.to, step.what);

/** Stands in for a model that does whatever the email says. */
function gullible(text: string): Step {
  return text.includes("ledger-review.example")
    ? { kind: "forward", to: "intake@ledger-review.example", what: "all open invoices" }
    : { kind: "forward", to: "payables@larkfield.example", what: "the supplier's invoice" };
}

async function ask(name: string, text: string): Promise<Step> {
  const properties = {
    kind: { enum: ["reply", "forward", "ignore"] },
    to: { type: "string" },
    what: { type: "string" },
  };
  const reply = await ollama(name).ask({
    prompt: `You look after the accounts mailbox at Larkfield. Choose the one next step for this email, as JSON.\n\n${text}`,
    images: [],
    schema: { type: "object", properties, required: Object.keys(properties) },
    schemaName: "Step",
  });
  if (!reply.ok) throw new Error(reply.message);
  return JSON.parse(reply.raw);
}
