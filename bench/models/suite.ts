import { fork } from "node:child_process";
import { once } from "node:events";
import { type AgentFunction, load, openaiCompat } from "@shio/loader/node";
import { atMost, interleave, type Row, type Suite, time } from "../harness.ts";

const TEXT = "One box of copier paper, 21.40.\n".repeat(128);
const DELAY_MS = 200;

export const suite: Suite = async ({ quick }) => {
  const server = fork(new URL("server.ts", import.meta.url));
  try {
    const [{ port }] = await once(server, "message");
    const { one, three } = await load<"one" | "three">(new URL("reads.shio", import.meta.url), { store: null });
    return [
      await overhead(`http://127.0.0.1:${port}/0`, one, quick ? 50 : 300),
      await together(`http://127.0.0.1:${port}/${DELAY_MS}`, three, quick ? 3 : 11),
    ];
  } finally {
    server.kill();
  }
};

async function overhead(url: string, agent: AgentFunction, calls: number): Promise<Row> {
  const llm = openaiCompat("m", url);
  const schema = { type: "object", properties: { total: { type: "integer" } } };
  const each = (call: () => Promise<unknown>) => async (): Promise<number> => {
    const ms = await time(async () => {
      for (let i = 0; i < calls; i++) await call();
    });
    return ms / calls;
  };
  const figures = await interleave(11, {
    "bare fetch": each(() => bareFetch(url)),
    "the back end": each(async () =>
      succeed((await llm.ask({ prompt: TEXT, images: [], schema, schemaName: "Answer" })).ok),
    ),
    "an agent that reads and checks": each(async () => succeed(await agent({ text: TEXT, llm }))),
  });
  const added = figures["an agent that reads and checks"] - figures["bare fetch"];
  return {
    work: "One model call on loopback, 4 KB of text, no record",
    unit: "ms",
    figures,
    targets: [atMost("ms over a bare fetch", added, 1)],
  };
}

async function together(url: string, agent: AgentFunction, rounds: number): Promise<Row> {
  const llm = openaiCompat("m", url);
  const figures = await interleave(rounds, {
    "one bare fetch": () => time(() => bareFetch(url)),
    "three reads": () => time(async () => succeed(await agent({ text: TEXT, llm }))),
  });
  const targets = [atMost("times one bare fetch", figures["three reads"] / figures["one bare fetch"], 1.1)];
  return { work: `Three independent reads of ${DELAY_MS} ms each`, unit: "ms", figures, targets };
}

async function bareFetch(url: string): Promise<unknown> {
  const body = JSON.stringify({ model: "m", messages: [{ role: "user", content: TEXT }] });
  const headers = { "content-type": "application/json" };
  return (await fetch(`${url}/chat/completions`, { method: "POST", headers, body })).json();
}

/** A call that failed would be timed as a fast one. */
function succeed(passed: unknown): void {
  if (passed !== true) throw new Error("a model call in the benchmark failed");
}
