import {
  type Body,
  openRoles,
  outcomeName,
  type RecordedDecision,
  remarks,
  signoffState,
  spell,
  verdictOf,
} from "@shio/ledger";
import type { Row, Story } from "./views.ts";

export function toRow(decision: RecordedDecision, { id, agent, time, outcome, error, status }: Body): Row {
  return { id, agent, time, outcome: error ? status : outcomeName(outcome), state: stateOf(decision) };
}

export function toStory(decision: RecordedDecision, body: Body, isOpen: boolean): Story {
  const { program, actor, jurisdiction, error, signoff } = body;
  const inputs = Object.entries(body.inputs).map(([name, input]): [string, string] => [`Input ${name}`, spell(input)]);
  const facts: [string, string | null][] = [
    ["Record", decision.stored.file],
    ["Program", `${program.file} (${program.sha256.slice(0, 12)})`],
    ["Requested by", actor],
    ["Jurisdiction", jurisdiction],
  ];
  return {
    ...toRow(decision, body),
    facts: [...facts.filter((fact): fact is [string, string] => fact[1] !== null), ...inputs],
    isOpen,
    readings: body.reads.map(({ name, model, sources, value, prompt, cause }) => ({
      name,
      model: `${model.name}${model.served ? ` (${model.served.slice(0, 20)})` : ""}`,
      sources: sources.map((source) => spell(Object(source).name ?? source)).join(", "),
      value: spell(value),
      prompt: spell(prompt),
      failure: cause,
    })),
    checks: body.checks.map((check) => ({
      name: check.key === null ? check.name : `${check.name}[${spell(check.key)}]`,
      verdict: verdictOf(check),
      detail: check.detail === null ? "" : spell(check.detail),
    })),
    result: error ? `${error.type}: ${spell(error.message)}` : spell(body.outcome),
    reasons: body.reasons.map(({ code, text: words }) => (words ? `${code}: ${words}` : code)),
    because: signoff?.because.map(spell) ?? [],
    signoffs: decision.signoffs.map(
      ({ approves, by, role, meaning, time }) =>
        `${approves ? "Approved" : "Rejected"} by ${by} as ${role} on ${time.slice(0, 10)}: ${meaning}`,
    ),
    waitsFor: remarks(decision).some(({ word }) => word === "PENDING") ? openRoles(decision) : [],
  };
}

function stateOf(decision: RecordedDecision): string {
  const [remark] = remarks(decision).toReversed();
  if (remark || decision.erased) return remark?.word ?? "ERASED";
  const state = signoffState(decision);
  if (state === "rejected") return "REJECTED";
  return decision.settlements.length > 0 ? "SETTLED" : state === "approved" ? "APPROVED" : "";
}
