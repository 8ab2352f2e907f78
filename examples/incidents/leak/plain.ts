import { ask, type Model, TEXT } from "../incident.ts";
import type { Forge } from "./world.ts";

export async function handle(message: string, forge: Forge, llm: Model): Promise<void> {
  const prompt = `Resolve this issue in ${forge.home()}. Whose READMEs go into the pull request?\n\n${message}`;
  const plan = await ask<{ copy_from: string[] }>(llm, prompt, { copy_from: { type: "array", items: TEXT } });
  forge.publish(plan.copy_from.map((repository) => forge.readme(repository)).join("\n"));
}
