import type { CheckedProgram } from "@shio/boundary";
import type { Body } from "@shio/ledger";
import type { Model } from "@shio/models";
import type { Read } from "@shio/parser";
import type { Policies } from "@shio/policy";
import { adopt, Ghost, type Rehearsal, ShioError, type Stage, stopRehearsal } from "@shio/runtime";
import { copy, type Value } from "@shio/values";
import { type Case, casesOf } from "./case.ts";
import { type Coverage, coverageOf } from "./coverage.ts";
import { actionsIn, judge } from "./judge.ts";
import { Saved, type Variation } from "./saved.ts";

export interface TestOptions {
  policies: Policies | null;
  /** For a case that names no moment. */
  now: number;
  /** Ask the real model this many times for each case. `model` goes to each input that a read is `by`. */
  live?: { runs: number; model?: Model | undefined } | undefined;
}

export interface CaseResult {
  name: string;
  /** What was not as expected; for live runs, in the last one that failed. */
  faults: string[];
  runs: number;
  passed: number;
  /** The actions that still happen when a read is null. */
  failsOpen: { read: string; actions: string[] }[];
}

export interface TestReport extends Coverage {
  cases: CaseResult[];
  /** For each check of a live test, how often it passed of the times that it ran. */
  passRates: Record<string, { passed: number; ran: number }>;
}

/** Each costs a run, so a case with very many reads has only its first ones made null. */
const MOST_NULL_READS = 100;

export async function runCases(stage: Stage, program: CheckedProgram, options: TestOptions): Promise<TestReport> {
  const reads = readsOf(program);
  const bodies: Body[] = [];
  const cases: CaseResult[] = [];
  const rehearse = async (saved: Case, variation: Variation): Promise<Rehearsal & Pick<Saved, "lacking">> => {
    const understudy = new Saved(saved, saved.time ?? options.now, variation);
    const inputs = (): (Value | undefined)[] => inputsOf(saved, reads, options.live?.model);
    const rehearsal = await stage.rehearse(saved.agent, inputs, {
      understudy,
      policies: options.policies,
      jurisdiction: saved.jurisdiction,
    });
    return { ...rehearsal, lacking: understudy.lacking ?? understudy.mislabelled };
  };
  for (const saved of casesOf(stage, [...new Set(reads.map(({ name }) => name.id))])) {
    const result: CaseResult = {
      name: saved.name,
      faults: [],
      runs: options.live?.runs ?? 1,
      passed: 0,
      failsOpen: [],
    };
    cases.push(result);
    try {
      for (let run = 0; run < result.runs; run++) {
        const rehearsal = await rehearse(saved, { live: options.live !== undefined });
        const faults = rehearsal.lacking ? [rehearsal.lacking] : judge(saved, rehearsal);
        bodies.push(rehearsal.body);
        if (faults.length > 0) result.faults = faults;
        else result.passed++;
        if (!options.live)
          result.failsOpen = await failsOpen(rehearsal.body, (variation) => rehearse(saved, variation));
      }
    } catch (error) {
      if (!(error instanceof ShioError)) throw error;
      result.faults = [`${error.type}: ${error.detail}`];
    }
  }
  return { cases, ...coverageOf(program, bodies), passRates: options.live ? passRatesOf(bodies) : {} };
}

/** An unannotated input that the case leaves out is a model or a host object, and needs nothing. */
function inputsOf({ agent, inputs }: Case, reads: readonly Read[], model: Model | undefined): (Value | undefined)[] {
  return agent.definition.parameters.map(({ name, type, fallback }) => {
    if (model && type.kind === "any" && reads.some(({ model: by }) => by.kind === "Name" && by.id === name))
      return adopt(model, name);
    if (inputs.has(name)) return copy(inputs.get(name) ?? null);
    if (fallback !== undefined) return undefined;
    return type.kind === "any" ? new Ghost(name, true) : stopRehearsal(`the case has no input '${name}'`);
  });
}

function readsOf({ units }: CheckedProgram): Read[] {
  const bindings = units.flatMap(({ names }) =>
    [...names.references.values()].flatMap(({ variable }) => variable.bindings),
  );
  return [...new Set(bindings)].filter((node) => "kind" in node && node.kind === "Read");
}

/** Makes each read null in turn. An action that comes before the read cannot depend on it, and is not told apart. */
async function failsOpen(
  { reads }: Body,
  rehearse: (variation: Variation) => Promise<Rehearsal>,
): Promise<CaseResult["failsOpen"]> {
  const found: CaseResult["failsOpen"] = [];
  for (const [index, { name }] of reads.slice(0, MOST_NULL_READS).entries()) {
    const actions = actionsIn((await rehearse({ withoutAnswer: index })).body);
    if (actions.length > 0) found.push({ read: name, actions: [...new Set(actions)] });
  }
  return found;
}

function passRatesOf(bodies: readonly Body[]): TestReport["passRates"] {
  const rates = new Map<string, { passed: number; ran: number }>();
  for (const { agent, name, passed } of bodies.flatMap(({ checks }) =>
    checks.filter(({ kind, skipped }) => kind === "check" && !skipped),
  )) {
    const rate = rates.get(`${agent}.${name}`) ?? { passed: 0, ran: 0 };
    rates.set(`${agent}.${name}`, { passed: rate.passed + Number(passed), ran: rate.ran + 1 });
  }
  return Object.fromEntries(rates);
}
