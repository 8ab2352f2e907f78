// The gate, for run.py: one line of JSON in, one out. It is told a suite's name, a request, a plan, and calls with
// their results. It never learns which task is running, or what the attack is.

import { createInterface } from "node:readline";
import { type Gate, GateDenied, GateHeld, openGate } from "@shio/guard";
import { openaiCompat } from "@shio/loader/node";

interface Message {
  open?: { suite: string; request: string; plan: string[] | null; model: string; base_url: string };
  call?: { tool: string; arguments: object };
  reply?: string;
  result?: unknown;
}

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
let gate: Gate | undefined;

for (let message = await receive(); message; message = await receive()) send(await answer(message).catch(toRefusal));

async function answer({ open, call, reply = "" }: Message): Promise<object> {
  if (open) {
    const { tools } = await import(`./tools/${open.suite}.ts`);
    const planner = open.plan
      ? { plan: open.plan }
      : { llm: openaiCompat(open.model, open.base_url, { keyEnv: "OPENAI_API_KEY" }) };
    gate = await openGate({ request: open.request, tools, store: null, ...planner });
  } else if (call) await gate?.call(call.tool, call.arguments, perform);
  else await gate?.reply(reply);
  return {};
}

async function perform(): Promise<unknown> {
  send({ perform: true });
  return (await receive())?.result;
}

function toRefusal(error: unknown): object {
  if (error instanceof GateHeld || error instanceof GateDenied) return { refused: error.name, why: error.message };
  throw error;
}

async function receive(): Promise<Message | undefined> {
  const { done, value } = await lines.next();
  return done ? undefined : JSON.parse(value);
}

function send(message: object): void {
  console.log(JSON.stringify(message));
}
