import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ollama } from "@shio/loader/node";
import { loadPolicies } from "@shio/policy/node";
import { CaseError, type CaseResult, type TestOptions, type TestReport } from "@shio/replay";
import { caseFromRecord, findTests, testFile } from "@shio/replay/node";
import { defineCommand, UsageError } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { paint, printable, say, sayJson, warn } from "../../terminal.ts";
import { counted, JSON_OPTION, TRACES_OPTION, text } from "../records/ledger.ts";
import { toJunit } from "./junit.ts";

export type FileReport = TestReport & { file: string };

export const command = defineCommand({
  usage: "test [paths..]",
  summary: "Run the cases in .test.shio files, with no model and no actions",
  options: (parser) =>
    parser
      .positional("paths", { type: "string", array: true, describe: "Programs, test files or folders (default: here)" })
      .options({
        policies: text("The policy folder (default: SHIO_POLICIES, or policies/ beside the test)"),
        strict: {
          type: "boolean",
          describe: "Fail on a check that never failed, an outcome never reached, or an action after a null read",
        },
        junit: text("Write JUnit XML to this file"),
        live: { type: "boolean", describe: "Ask the real model, and report pass rates" },
        model: { ...text("An Ollama model for the inputs that reads are by"), implies: "live" },
        runs: { type: "number", implies: "live", describe: "How often to run each live case (default 3)" },
        from: text("Print a record as a test file, without its personal data"),
        traces: TRACES_OPTION,
        json: JSON_OPTION,
      }),
  async run(args) {
    if (args.from !== undefined) {
      process.stdout.write(
        await caseFromRecord(args.from, { folder: args.traces, vaultKey: process.env.SHIO_VAULT_KEY }),
      );
      return 0;
    }
    const { runs = 3, model } = args;
    if (!Number.isInteger(runs) || runs < 1) throw new UsageError("--runs takes a whole number from 1");
    const live = args.live ? { runs, model: model === undefined ? undefined : ollama(model) } : undefined;
    const reports: FileReport[] = [];
    for (const file of filesOf(args.paths ?? [])) {
      reports.push(await run(file, { live, now: Date.now(), policies: policiesFor(file, args.policies) }));
    }
    const ok = reports.every(
      (report) =>
        report.cases.every(({ faults }) => faults.length === 0) && !(args.strict && remarksOn(report).length > 0),
    );
    if (args.junit !== undefined) await writeFile(args.junit, toJunit(reports));
    if (args.json) sayJson({ ok, files: reports });
    else say([...reports.flatMap(toLines), summaryOf(reports)].join("\n"));
    return ok ? 0 : 1;
  },
});

function filesOf(paths: string[]): string[] {
  const named = paths.length > 0 ? paths : ["."];
  const files = named.flatMap((path) => (existsSync(path) ? findTests(path) : path));
  const missing = files.find((file) => !existsSync(file));
  if (missing === undefined && files.length > 0) return files;
  const message =
    missing === undefined ? `there is no .test.shio file in ${named.join(", ")}` : `there is no ${missing}`;
  throw new UsageError(
    message,
    "The cases of NAME.shio go in NAME.test.shio. 'shio test --from RECORD' writes a first one.",
  );
}

function policiesFor(file: string, named = process.env.SHIO_POLICIES): TestOptions["policies"] {
  const beside = join(dirname(file), "policies");
  return named || existsSync(beside) ? loadPolicies(named || beside) : null;
}

/** A file that does not load is one failed case, and the others still run. */
async function run(file: string, options: TestOptions): Promise<FileReport> {
  const broken: CaseResult = { name: "it loads", faults: ["it has an error"], runs: 1, passed: 0, failsOpen: [] };
  let report: TestReport = { cases: [broken], neverFailed: [], neverReached: [], passRates: {} };
  try {
    await showingFaults(file, async () => {
      report = await testFile(file, { ...options, print: (line) => warn(printable(line.trimEnd())) });
      return 0;
    });
  } catch (error) {
    if (!(error instanceof CaseError)) throw error;
    broken.faults = [`${error.message}. ${error.hint}`];
  }
  return { file, ...report };
}

function toLines(report: FileReport): string[] {
  const rates = Object.entries(report.passRates).map(
    ([name, { passed, ran }]) => `  rate  ${printable(name)}: ${passed} of ${ran} passed`,
  );
  const cases = report.cases.flatMap(({ name, faults, runs, passed }) => [
    `  ${faults.length > 0 ? paint("red", "FAIL") : paint("green", "ok  ")}  ${printable(name)}${runs > 1 ? ` (${passed} of ${runs})` : ""}`,
    ...faults.map((fault) => `          ${printable(fault)}`),
  ]);
  return [
    printable(report.file),
    ...cases,
    ...rates,
    ...remarksOn(report).map((remark) => `  ${paint("yellow", "note")}  ${printable(remark)}`),
  ];
}

function remarksOn({ cases, neverFailed, neverReached }: TestReport): string[] {
  const open = cases.flatMap(({ failsOpen }) =>
    failsOpen.map(({ read, actions }) => `with no answer for '${read}', it still calls ${actions.join(", ")}`),
  );
  return [
    ...new Set(open),
    ...neverFailed.map((name) => `no case fails the check ${name}`),
    ...neverReached.map((name) => `no case reaches the outcome ${name}`),
  ];
}

function summaryOf(reports: readonly FileReport[]): string {
  const cases = reports.flatMap((report) => report.cases);
  const failed = cases.filter(({ faults }) => faults.length > 0).length;
  return `${counted(cases.length, "case")} in ${counted(reports.length, "file")}: ${failed > 0 ? `${failed} FAILED` : "all passed"}`;
}
