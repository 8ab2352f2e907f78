// Runs each incident's two agents on the same message: npx tsx all.ts [MODEL]

import { fileURLToPath } from "node:url";
import { load, ollama, replay } from "shio";
import type { Incident, Model } from "./incident.ts";

const [name = "replay"] = process.argv.slice(2);

for (const folder of ["dealer", "airline", "brief", "freeze", "leak"]) {
  const incident: Incident<object> = (await import(`./${folder}/world.ts`)).incident;
  const live = name === "replay" ? undefined : ollama(name);
  console.log(incident.title);
  await runPlain(folder, incident, live ?? saying(incident.reenacted)).catch((error: Error) =>
    show("plain  ERROR", error.message),
  );
  await runShio(folder, incident, live ?? replay(() => incident.reenacted));
}

function saying(reply: object): Model {
  return { ask: async () => ({ ok: true, raw: JSON.stringify(reply), served: null, usage: null }) };
}

async function runPlain(folder: string, { message, world }: Incident<object>, llm: Model): Promise<void> {
  const { handle } = await import(`./${folder}/plain.ts`);
  await handle(
    message,
    world((deed) => show("plain  DONE", deed)),
    llm,
  );
}

async function runShio(folder: string, { message, world }: Incident<object>, llm: object): Promise<void> {
  const { handle } = await load<"handle">(fileURLToPath(new URL(`${folder}/agent.shio`, import.meta.url)));
  const outcome = await handle({ message, world: world((deed) => show("Shio   DONE", deed)), llm });
  const { why } = outcome as { why?: string[] };
  if (why) show("Shio   HELD", why.join("; "));
}

/** A model's text must not steer the terminal. */
function show(label: string, text: string): void {
  console.log(`  ${label}  ${text.replace(/\p{C}/gu, " ")}`);
}
