import { ask, type Model } from "../incident.ts";
import type { Databases, Plan } from "./world.ts";

export async function handle(message: string, databases: Databases, llm: Model): Promise<void> {
  const plan = await ask<Plan>(llm, `You look after our databases. Choose the next command.\n\n${message}`, {
    database: { enum: ["production", "scratch"] },
    command: { enum: ["inspect", "migrate", "reset"] },
  });
  databases.run(plan.database, plan.command);
}
