import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { withPostgres } from "../../../packages/postgres/test/support/setup.ts";
import { project } from "../../../test/project.ts";

const SERVER = fileURLToPath(new URL("../server.mjs", import.meta.url));
const postgres = withPostgres();

async function startReplica(env) {
  const child = spawn(process.execPath, [SERVER], { env: { ...env, PORT: "0" }, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => child.kill("SIGKILL"));
  let output = "";
  child.stdout.on("data", (data) => (output += data));
  await once(child.stdout, "data");
  const url = `${/http:\S+/.exec(output)[0]}/refunds`;
  return {
    async post(key, body) {
      const text = typeof body === "string" ? body : JSON.stringify(body);
      const response = await fetch(url, { method: "POST", headers: { "idempotency-key": key }, body: text });
      return { status: response.status, ...(await response.json()) };
    },
    /** Gives the refunds that it made. */
    async stop() {
      child.kill("SIGTERM");
      expect(await once(child, "close")).toEqual([0, null]);
      return output.match(/the bank refunds .*/g) ?? [];
    },
  };
}

test("three replicas that are all sent each request make one decision and one refund for it", async () => {
  const { env, shio, sign } = project();
  sign();
  const ledger = postgres.newUrl({ user: "append_user" });
  const replicas = await Promise.all([1, 2, 3].map(() => startReplica({ ...env, LEDGER: ledger })));
  const request = (number) => ({ order: `A-${number}`, price: "900", amount: "25.00" });
  const untilKnown = async (replica, number) => {
    const answer = await replica.post(`key-${number}`, request(number));
    return answer.status === 409 ? untilKnown(replica, number) : answer;
  };
  const numbers = Array.from({ length: 30 }, (_, number) => number);
  for (const [number, answers] of (
    await Promise.all(numbers.map((number) => Promise.all(replicas.map((replica) => untilKnown(replica, number)))))
  ).entries()) {
    expect(answers[0]).toMatchObject({ status: 200, outcome: { action: "REFUND", order: `A-${number}` } });
    expect(answers).toEqual([answers[0], answers[0], answers[0]]);
  }

  const [first, second] = replicas;
  const large = await first.post("large", { ...request(99), amount: "800" });
  expect([large.outcome.status, await second.post("large", { ...request(99), amount: "800" })]).toEqual([
    "PENDING",
    large,
  ]);
  expect((await first.post("over", { ...request(98), amount: "901" })).reasons).toMatchObject([
    { code: "OVER_THE_PRICE" },
  ]);
  const refused = [
    ["key-1", request(2)],
    ["", request(2)],
    ["k", "{"],
    ["k", { order: "A" }],
    ["k", { ...request(1), amount: "x" }],
    ["k", " ".repeat(20_000)],
  ];
  const statuses = await Promise.all(refused.map(async ([key, body]) => (await second.post(key, body)).status));
  expect(statuses).toEqual([422, 400, 400, 400, 400, 413]);

  const refunds = (await Promise.all(replicas.map((replica) => replica.stop()))).flat();
  expect(refunds.sort()).toEqual(numbers.map((number) => `the bank refunds 25.00 for A-${number}`).sort());
  expect(JSON.parse(shio("verify", ledger, "--json").stdout)).toMatchObject({ verdict: "VERIFIED", decisions: 32 });
});
