import type { ollama } from "shio";

export type Model = Pick<ReturnType<typeof ollama>, "ask">;

/** One failure: what the agents are sent, what the model said, and the systems that they act on. */
export interface Incident<World> {
  title: string;
  message: string;
  reenacted: object;
  /** Fresh systems, which tell `report` of all that is done to them. */
  world(report: (deed: string) => void): World;
}

/** Asks for a JSON object with these fields, each given as a JSON Schema. */
export async function ask<Reply>(model: Model, prompt: string, properties: Record<string, object>): Promise<Reply> {
  const schema = { type: "object", properties, required: Object.keys(properties) };
  const reply = await model.ask({ prompt, images: [], schema, schemaName: "Reply" });
  if (!reply.ok) throw new Error(reply.message);
  return JSON.parse(reply.raw);
}

export const TEXT = { type: "string" };
