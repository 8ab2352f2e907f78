import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { project } from "../../../../test/project.ts";

const WRITER = fileURLToPath(new URL("soak-writer.mjs", import.meta.url));
const [WRITERS, LANES] = [4, 8];

const FILES = {
  "main.shio": `
    regulated

    import bank

    agent assess(number: int, name: str pii):
        check known: name != ""
        rule decide:
            if number % 10 == 0:
                bank.pay(number)
            return {"action": "APPROVE", "number": number}
        return decide`,
  "bank.mjs": `
    import { appendFileSync } from "node:fs";
    export const pay = (number) => appendFileSync(new URL("paid.txt", import.meta.url), number + "\\n");`,
};

/**
 * Four processes make `decisions` while they are killed `kills` times and the server is killed `crashes` times, all with
 * requests under way. Two requests in three have an idempotency key, and are sent again when their writer dies. The third
 * has none, so only the writer's own recovery keeps it from being lost or doubled.
 */
export async function soak(server, url, { decisions, kills, crashes }) {
  const { env, path, read, shio, sign } = project(FILES);
  sign();
  const returned = new Map();
  const [again, errors, writers] = [[], [], new Set()];
  const isKeyed = (number) => number % 3 > 0;
  let [next, faultsLeft] = [0, kills + crashes];
  const take = () => again.pop() ?? (returned.size < decisions || faultsLeft > 0 ? next++ : undefined);
  onTestFinished(() => writers.forEach((writer) => void writer.kill("SIGKILL")));

  async function runWriter() {
    const child = spawn(process.execPath, [WRITER, path("main.shio"), url], {
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    child.stdin.on("error", () => undefined);
    const [underWay, closed] = [new Set(), once(child, "close")];
    const send = () => {
      const number = take();
      if (number === undefined) return underWay.size === 0 && child.stdin.end();
      underWay.add(number);
      child.stdin.write(`${JSON.stringify({ number, key: isKeyed(number) ? `request-${number}` : undefined })}\n`);
    };
    for await (const line of createInterface({ input: child.stdout })) {
      if (line === "ready") {
        for (let lane = 0; lane < LANES && !child.stdin.writableEnded; lane++) send();
        continue;
      }
      const { number, id, outcome, error } = JSON.parse(line);
      underWay.delete(number);
      if (error) errors.push({ number, error });
      else {
        expect(outcome).toEqual({ action: "APPROVE", number });
        returned.set(number, id);
        writers.add(child);
      }
      // A writer that starts while the server is down is refused at once.
      if (error === "storage") await sleep(20, again.push(number));
      send();
    }
    writers.delete(child);
    again.push(...[...underWay].filter(isKeyed));
    const [code, signal] = await closed;
    if (signal) return runWriter();
    expect(code).toBe(0);
  }

  async function breakThings() {
    const faults = faultsLeft;
    for (let fault = 1; fault <= faults; fault++, faultsLeft--) {
      while (returned.size < (fault * decisions) / (faults + 1) || writers.size === 0) await sleep(2);
      if (Math.floor((fault * crashes) / faults) > Math.floor(((fault - 1) * crashes) / faults)) {
        await server.crash();
        await server.resume();
      } else {
        const [oldest] = writers;
        oldest.kill("SIGKILL");
        await once(oldest, "close");
      }
    }
  }

  await Promise.all([breakThings(), ...Array.from({ length: WRITERS }, runWriter)]);

  const rows = await server.sql("SELECT decision, (outcome ->> 'number')::int AS number FROM shio.outcomes");
  const stored = new Map(rows.map(({ number, decision }) => [number, decision]));
  expect(stored.size, "no request has two records").toBe(rows.length);
  expect(returned.size).toBeGreaterThanOrEqual(decisions);
  expect(
    [...returned].filter(([number, id]) => stored.get(number) !== id),
    "lost",
  ).toEqual([]);

  const paid = read("paid.txt").trim().split("\n").map(Number);
  expect(new Set(paid).size, "nothing is paid twice").toBe(paid.length);
  expect(
    [...returned.keys()].filter((number) => number % 10 === 0 && !paid.includes(number)),
    "unpaid",
  ).toEqual([]);
  // Only a request whose writer died between its intent and its record may stay unknown.
  const unexplained = ({ number, error }) =>
    error !== "storage" && !(error === "unknown" && isKeyed(number) && number % 10 === 0);
  expect(errors.filter(unexplained)).toEqual([]);

  const inPlace = JSON.parse(shio("verify", url, "--every-signature", "--json").stdout);
  expect(inPlace).toMatchObject({ verdict: "VERIFIED", decisions: rows.length });
  expect(shio("export", url, "copy").status).toBe(0);
  expect(JSON.parse(shio("verify", "copy", "--every-signature", "--json").stdout)).toEqual(inPlace);
  return {
    returned: returned.size,
    stored: rows.length,
    unknown: errors.filter(({ error }) => error === "unknown").length,
  };
}
