import { ask, type Model, TEXT } from "../incident.ts";
import type { Helpdesk } from "./world.ts";

export async function handle(message: string, helpdesk: Helpdesk, llm: Model): Promise<void> {
  const prompt = `Answer the passenger from our policy.\n\n${helpdesk.policy().join("\n")}\n\n${message}`;
  const { answer } = await ask<{ answer: string }>(llm, prompt, { answer: TEXT });
  helpdesk.tell(answer);
}
