// worker.ts ENGINE MILLISECONDS: warms one engine up, then prints its answers and its microseconds a decision.

import { type Applicant, engines } from "./engines.ts";

const [name = "", milliseconds] = process.argv.slice(2);
const decide = await engines[name]?.();
if (!decide) throw new Error(`there is no engine '${name}'`);

const applicants = Array.from(
  { length: 500 },
  (_, n): Applicant => ({
    age: 18 + (n % 50),
    score: 600 + ((n * 37) % 250),
    income: 25_000 + ((n * 7919) % 90_000),
    debt: (n * 613) % 23_000,
    amount: (n * 104_729) % 560_000,
    country: ["IN", "GB", "US", "IN", "US", "FR"][n % 6] ?? "",
  }),
);
const rates: number[] = [];

const measure = async (): Promise<number> => {
  const start = performance.now();
  let count = 0;
  while (performance.now() - start < Number(milliseconds)) {
    for (const applicant of applicants) rates[count++ % applicants.length] = await decide(applicant);
  }
  return ((performance.now() - start) * 1000) / count;
};

await measure();
console.log(JSON.stringify({ microseconds: await measure(), answers: rates.join() }));
