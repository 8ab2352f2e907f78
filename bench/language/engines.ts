// The logic of loan.shio in each engine: six conditions, then a table of rates. Each gives the rate, or 0 to refuse.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";

export type Applicant = Record<"age" | "score" | "income" | "debt" | "amount", number> & { country: string };
export type Engine = (applicant: Applicant) => number | Promise<number>;

const PEERS = ["@gorules/zen-engine@0.54.0", "@cedar-policy/cedar-wasm@4.13.0", "json-rules-engine@7.3.1"];
const HOME = join(process.env.SHIO_TOOLS ?? join(homedir(), ".cache", "shio-tools"), "rule-engines");
const peer = createRequire(join(HOME, "index.js"));

const COUNTRIES = ["IN", "GB", "US"];
const LIMITS = [
  ["age", ">=", 21],
  ["score", ">=", 650],
  ["income", ">=", 30_000],
  ["debt", "<=", 20_000],
  ["amount", "<=", 500_000],
] as const;
const RATES = [
  [780, 9],
  [720, 11],
  [650, 14],
] as const;

export const engines: Record<string, () => Engine | Promise<Engine>> = {
  Shio: shio,
  "@gorules/zen-engine": zen,
  "@cedar-policy/cedar-wasm": cedar,
  "json-rules-engine": jsonRules,
};

export function installPeers(): void {
  if (existsSync(join(HOME, "package-lock.json"))) return;
  mkdirSync(HOME, { recursive: true });
  execFileSync("npm", ["install", "--prefix", HOME, "--no-audit", "--no-fund", ...PEERS]);
}

async function shio(): Promise<Engine> {
  const { load } = await import(new URL("../../dist/index.js", import.meta.url).href);
  const { assess } = await load(new URL("loan.shio", import.meta.url), { store: null });
  return async (applicant) => (await assess(applicant)).rate;
}

function zen(): Engine {
  const cells = Object.fromEntries(LIMITS.map(([name, operator, limit]) => [name, `${operator} ${limit}`]));
  const country = COUNTRIES.map((code) => `"${code}"`).join(", ");
  const content = {
    hitPolicy: "first",
    inputs: [...Object.keys(cells), "country"].map((id) => ({ id, name: id, field: id })),
    outputs: [{ id: "rate", name: "rate", field: "rate" }],
    rules: RATES.map(([least, rate]) => ({ ...cells, _id: `${rate}`, country, score: `>= ${least}`, rate: `${rate}` })),
  };
  const decision = new (peer("@gorules/zen-engine").ZenEngine)().createDecision({
    nodes: [
      { id: "in", name: "in", type: "inputNode" },
      { id: "table", name: "table", type: "decisionTableNode", content },
      { id: "out", name: "out", type: "outputNode" },
    ],
    edges: [
      { id: "a", sourceId: "in", targetId: "table" },
      { id: "b", sourceId: "table", targetId: "out" },
    ],
  });
  return async (applicant) => (await decision.evaluate(applicant)).result?.rate ?? 0;
}

function cedar(): Engine {
  const { preparsePolicySet, statefulIsAuthorized } = peer("@cedar-policy/cedar-wasm/nodejs");
  const conditions = LIMITS.map(([name, operator, limit]) => `context.${name} ${operator} ${limit}`);
  conditions.push(`${JSON.stringify(COUNTRIES)}.contains(context.country)`);
  const permits = RATES.map(([least, rate]) => [
    rate,
    `permit(principal, action, resource) when { context.score >= ${least} };`,
  ]);
  const forbid = `forbid(principal, action, resource) unless { ${conditions.join(" && ")} };`;
  preparsePolicySet("loan", { staticPolicies: { forbid, ...Object.fromEntries(permits) } });
  const [principal, action, resource] = ["User", "Action", "Loan"].map((type) => ({ type, id: "one" }));
  return (context) => {
    const request = { principal, action, resource, context, entities: [], preparsedPolicySetId: "loan" };
    const { decision, diagnostics } = statefulIsAuthorized(request).response;
    return decision === "allow" ? Math.min(...diagnostics.reason.map(Number)) : 0;
  };
}

/** The engine tests the conditions; the table is left to JavaScript, which is the fastest way to use it. */
function jsonRules(): Engine {
  const operators = { ">=": "greaterThanInclusive", "<=": "lessThanInclusive" };
  const all = [
    ...LIMITS.map(([fact, operator, value]) => ({ fact, operator: operators[operator], value })),
    { fact: "country", operator: "in", value: COUNTRIES },
  ];
  const engine = new (peer("json-rules-engine").Engine)([{ conditions: { all }, event: { type: "approved" } }]);
  return async (applicant) => {
    const { events } = await engine.run(applicant);
    return events.length === 0 ? 0 : (RATES.find(([least]) => applicant.score >= least)?.[1] ?? 0);
  };
}
