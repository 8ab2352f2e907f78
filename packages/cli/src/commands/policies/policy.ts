import { classifiedFields, tableUses } from "@shio/boundary";
import { CompileError, checkSources } from "@shio/loader";
import { sourcesAt } from "@shio/loader/node";
import {
  checkCoverage,
  dayBefore,
  hasBegun,
  impactOf,
  type Needs,
  PolicyError,
  type PolicySet,
  summarise,
  type When,
} from "@shio/policy";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { paint, printableLines, say, sayJson, warn } from "../../terminal.ts";
import { counted, text } from "../records/ledger.ts";
import { POLICY_OPTIONS, policiesOf, toDate } from "./options.ts";
import { sayCoverage, sayHeading, sayImpact, saySummary, sayUpcoming } from "./review.ts";

interface Question {
  policies: PolicySet;
  programs: Needs[];
  /** Each in turn. Null where the policies have none. */
  jurisdictions: readonly (string | null)[];
  at: string | undefined;
  json: boolean | undefined;
}

const ACTIONS = { show, check, impact };

export const command = defineCommand({
  usage: "policy <action> [files..]",
  summary: "Show the policies in force, check programs against them, or see what a new version changes",
  options: (parser) =>
    parser
      .positional("action", { choices: ["show", "check", "impact"] as const, demandOption: true })
      .positional("files", { type: "string", array: true, describe: "The .shio programs, for check and impact" })
      .options({ ...POLICY_OPTIONS, at: text("A date, as YYYY-MM-DD (default: today; for impact, the next change)") }),
  async run(args) {
    const { action, files = [], jurisdiction, json } = args;
    if (action === "show" && files.length > 0) throw new UsageError("policy show takes no file", "Use --policies.");
    const at = args.at === undefined ? undefined : toDate(args.at);
    try {
      const policies = policiesOf(args);
      const programs = await needsOf(files);
      if (!programs) return 1;
      const known = policies.jurisdictions.length > 0 ? policies.jurisdictions : [null];
      return ACTIONS[action]({ policies, programs, jurisdictions: jurisdiction ? [jurisdiction] : known, at, json });
    } catch (error) {
      if (!(action === "check" && error instanceof PolicyError && error.code === "invalid")) throw error;
      return showMistakes(error, json);
    }
  },
});

function show({ policies, jurisdictions, at, json }: Question): ExitCode {
  const when: When = at ?? Date.now();
  const results = jurisdictions.map((jurisdiction) => ({
    jurisdiction,
    ...summarise(policies.inForce(when, jurisdiction)),
  }));
  const upcoming = upcomingAfter(when, policies, jurisdictions).map(({ kind, stamp }) => ({ kind, ...stamp }));
  if (json) sayJson({ at: at ?? null, jurisdictions: results, upcoming });
  else {
    for (const result of results) {
      sayHeading(at ? `In force on ${at}` : "In force today", result.jurisdiction);
      saySummary(result);
    }
    sayUpcoming(upcoming);
  }
  return 0;
}

function check({ policies, programs, jurisdictions, at, json }: Question): ExitCode {
  const results = jurisdictions.flatMap((jurisdiction) => {
    const rules = policies.inForce(at ?? Date.now(), jurisdiction);
    return programs.map((needs) => ({ jurisdiction, ...checkCoverage(needs, rules) }));
  });
  const problems = results.flatMap((result) => result.problems).length;
  if (json) sayJson({ ok: problems === 0, at: at ?? null, programs: results });
  else {
    for (const result of results) sayCoverage(result, result.jurisdiction);
    const verdict = problems > 0 ? `${paint("red", "FAILED")}: ${counted(problems, "problem")}` : paint("green", "OK");
    say(programs.length > 0 ? verdict : `${verdict}: ${counted(policies.versions.length, "version")}`);
  }
  return problems > 0 ? 1 : 0;
}

function impact({ policies, programs, jurisdictions, json, ...question }: Question): ExitCode {
  const at = question.at ?? upcomingAfter(Date.now(), policies, jurisdictions)[0]?.stamp.effective;
  if (!at) throw new UsageError("no version is still to take effect", "Name a date with --at.");
  const results = jurisdictions.map((jurisdiction) => ({
    jurisdiction,
    ...impactOf(programs, policies.inForce(dayBefore(at), jurisdiction), policies.inForce(at, jurisdiction)),
  }));
  if (json) sayJson({ at, jurisdictions: results });
  for (const result of json ? [] : results) {
    sayHeading(`From ${at}`, result.jurisdiction);
    sayImpact(result);
  }
  return 0;
}

/** Soonest first. */
function upcomingAfter(
  when: When,
  policies: PolicySet,
  jurisdictions: Question["jurisdictions"],
): PolicySet["versions"] {
  const applies = (scope: string[]): boolean => scope.length === 0 || scope.some((one) => jurisdictions.includes(one));
  return policies.versions
    .filter((version) => !hasBegun(version, when) && applies(version.stamp.applies_to))
    .sort((a, b) => a.from - b.from);
}

/** Undefined when a program has errors, which it shows. */
async function needsOf(files: string[]): Promise<Needs[] | undefined> {
  const programs: Needs[] = [];
  for (const program of files) {
    await showingFaults(program, async () => {
      const { units, diagnostics } = checkSources(sourcesAt(program));
      if (diagnostics.length > 0) throw new CompileError(diagnostics);
      programs.push({ program, fields: units.flatMap(classifiedFields), tables: units.flatMap(tableUses) });
      return 0;
    });
  }
  return programs.length === files.length ? programs : undefined;
}

function showMistakes({ message, hint, diagnostics }: PolicyError, json: boolean | undefined): ExitCode {
  const placed = diagnostics.map(({ file, span, ...rest }) => ({
    file: file.path,
    ...file.locate(span.start),
    ...rest,
  }));
  if (json) sayJson({ ok: false, diagnostics: placed.length > 0 ? placed : [{ message, hint }] });
  else warn(printableLines(hint ? `${message}\n  ${hint}` : message));
  return 1;
}
