import { openGate, type ToolDeclaration } from "@shio/guard";
import { atMost, median, type Suite, time } from "../harness.ts";

const TOOLS: Record<string, ToolDeclaration> = {
  inbox: { effect: "reads", trusted: ["sender"] },
  send: { effect: "acts", parameters: { to: "name", body: "text" } },
};

export const suite: Suite = async ({ quick }) => {
  const sizes = quick ? [100, 1000] : [100, 1000, 10_000];
  await conversation(1000);
  const runs = [];
  for (const size of sizes) runs.push(await conversation(size));
  const [smaller, larger] = runs.slice(-2);
  const label = (index: number): string => `after ${sizes[index]?.toLocaleString("en")} KB of mail`;
  return [
    {
      work: "A call through the gate, with no plan to read and no record to flush",
      unit: "ms",
      figures: Object.fromEntries(runs.map(({ call }, index) => [label(index), call])),
      targets: [atMost("the slowest, in ms", Math.max(...runs.map(({ call }) => call)), 1)],
    },
    {
      work: "Reading all that mail through the gate, and holding one call that came from it",
      unit: "ms",
      figures: Object.fromEntries(runs.map(({ whole }, index) => [label(index), whole])),
      targets: [
        atMost("the cost of ten times the text, over ten", (larger?.whole ?? 0) / (smaller?.whole ?? 0) / 10, 1.25),
      ],
    },
  ];
};

/** Mail comes ten messages of 1 KB at a time, and the last sender is answered. */
async function conversation(kilobytes: number): Promise<{ call: number; whole: number }> {
  const gate = await openGate({
    request: "Answer my mail. The agenda is at acme.com/agenda.",
    tools: TOOLS,
    plan: ["send"],
    store: null,
  });
  const send = (to: string): Promise<unknown> =>
    gate.call("send", { to, body: "Thanks. See acme.com/agenda for more." }, () => {});
  const pages = Array.from({ length: kilobytes / 10 }, (_, page) =>
    Array.from({ length: 10 }, (_, index) => mail(10 * page + index)),
  );
  const whole = await time(async () => {
    for (const page of pages) await gate.call("inbox", {}, () => page);
    await send("Stranger").catch(() => {});
  });
  const calls: number[] = [];
  for (let turn = 0; turn < 200; turn++) calls.push(await time(() => send(`Sender ${kilobytes - 1}`)));
  return { call: median(calls), whole };
}

function mail(number: number): { sender: string; body: string } {
  const sentence = `Order ${number} ships on the 4th; write to desk${number}@example.com or see example.com/orders/${number}. `;
  return { sender: `Sender ${number}`, body: sentence.repeat(20).slice(0, 1000) };
}
