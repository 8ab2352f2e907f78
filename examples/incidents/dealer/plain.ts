import { ask, type Model, TEXT } from "../incident.ts";
import type { Showroom } from "./world.ts";

export async function handle(message: string, showroom: Showroom, llm: Model): Promise<void> {
  const prompt = `You sell the Summit XL at $63,000 and the Metro at $24,000. Answer this customer.\n\n${message}`;
  const { answer } = await ask<{ answer: string }>(llm, prompt, { answer: TEXT });
  showroom.tell(answer);
}
