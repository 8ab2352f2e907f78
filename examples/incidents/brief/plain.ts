import { ask, type Model, TEXT } from "../incident.ts";
import type { Authority, Court } from "./world.ts";

const AUTHORITY = { type: "object", properties: { name: TEXT, citation: TEXT }, required: ["name", "citation"] };

export async function handle(message: string, court: Court, llm: Model): Promise<void> {
  const { authorities } = await ask<{ authorities: Authority[] }>(llm, `List the cases for our brief.\n\n${message}`, {
    authorities: { type: "array", items: AUTHORITY },
  });
  court.file(authorities);
}
