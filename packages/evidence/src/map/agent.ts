import { type Flow, isClass, meaningOf, type ReadingField, statementsIn, type Unit } from "@shio/boundary";
import type { Agent, Check, Read, Settle, Signoff, Span, TypeExpression } from "@shio/parser";
import {
  type Block,
  type Box,
  code,
  codes,
  type Graph,
  heading,
  type Inline,
  paragraph,
  type Text,
  table,
} from "../document/blocks.ts";
import { type Outcome, outcomesIn } from "./outcomes.ts";

/** One agent's part of the map. */
export class AgentMap {
  private readonly reads: Read[];
  private readonly checks: Check[];
  private readonly outcomes: Outcome[];

  constructor(
    private readonly unit: Unit,
    private readonly agent: Agent,
    private readonly flow: Flow,
    private readonly texts: ReadonlyMap<string, string>,
  ) {
    const statements = statementsIn(agent.body);
    this.reads = statements.filter((statement) => statement.kind === "Read");
    this.checks = statements.filter(
      (statement): statement is Check => statement.kind === "Check" || statement.kind === "When",
    );
    this.outcomes = outcomesIn(unit, agent, flow);
  }

  blocks(settles: readonly [Unit, Settle][]): Block[] {
    const { name, parameters, body } = this.agent;
    const signoffs = body.filter((statement) => statement.kind === "Signoff");
    return [
      heading(2, "Agent ", code(name.id)),
      paragraph(
        `In ${this.unit.file.path}, line ${this.unit.file.locate(name.start).line}. It takes `,
        ...(parameters.length > 0 ? codes(parameters.map((each) => this.written(each))) : ["nothing"]),
        ".",
      ),
      { kind: "diagram", graph: this.graph() },
      ...this.reads.flatMap((read) => this.read(read)),
      heading(3, "Checks"),
      ...table(
        ["Check", "Condition", "Runs after", "Explanation on failure", "Reason given"],
        this.checks.map((check) => this.check(check)),
        "It has none.",
      ),
      heading(3, "Outcomes"),
      ...table(
        ["Outcome", "Rule", "Reached when", "Depends on checks", "Sign-off"],
        this.outcomes.map((outcome) => this.outcome(outcome)),
        "It returns nothing.",
      ),
      ...(signoffs.length > 0 ? [heading(3, "Sign-offs")] : []),
      ...table(
        ["Outcome", "When", "Roles", "Who cannot sign"],
        signoffs.map((signoff) => this.signoff(signoff)),
      ),
      ...settles.flatMap(([unit, settle]): Block[] => [
        heading(3, "Once ", code(settle.outcome ?? "any outcome"), " is final"),
        { kind: "code", text: unit.file.slice(settle) },
      ]),
    ];
  }

  private read(read: Read): Block[] {
    const seen =
      read.seeing.length > 0
        ? ["the earlier readings ", ...codes(read.seeing.map((each) => this.written(each)))]
        : [read.blind ? "no other reading (blind)" : "no other reading"];
    const sources =
      read.sources.length > 0
        ? [...codes(read.sources.map((each) => this.written(each))), ", its prompt and "]
        : ["its prompt and "];
    const prompt = read.prompt.parts
      .map((part) => (typeof part === "string" ? part : `{${this.written(part.value)}}`))
      .join("");
    const fields = this.flow.readings.find((reading) => reading.read === read)?.fields ?? [];
    const classes = new Map(classesIn(this.unit, read.type, read.name.id, null));
    const rows = fields.map((field): Text[] => {
      const examiners = this.flow.checks
        .filter(({ examines }) => examines.has(field))
        .map(({ check }) => check.name.id);
      const verdict = examiners.length > 0 ? codes(examiners) : this.unexamined(field);
      return [code(field.path), classes.get(field.path) ?? "no", verdict];
    });
    return [
      heading(3, "Reading ", code(read.name.id)),
      paragraph(
        "The model ",
        code(this.written(read.model)),
        " proposes a ",
        code(this.written(read.type)),
        ". It sees ",
        ...sources,
        ...seen,
        ".",
      ),
      { kind: "code", text: prompt },
      ...table(["Field", "Personal data", "Examined by"], rows),
    ];
  }

  private unexamined(field: ReadingField): Text {
    if (field.unchecked) return "none: declared unchecked";
    const uses = this.flow.actions.filter(({ fields }) => fields.includes(field));
    return uses.length > 0 && uses.every(({ gated }) => gated?.includes(field)) ? "the gate" : { strong: "none" };
  }

  private check({ kind, name, condition, after, detail, code: reason }: Check): Text[] {
    const text = reason && this.texts.get(reason.id);
    return [
      kind === "When" ? [code(name.id), " (only steers)"] : code(name.id),
      code(this.written(condition)),
      codes(after.map(({ id }) => id)),
      detail ? this.written(detail) : "",
      reason ? [code(reason.id), text ? ` ${text}` : ""] : "",
    ];
  }

  private outcome({ written, flow, path, signoffs, names }: Outcome): Text[] {
    const asked = signoffs.flatMap(({ roles, condition }, index): Inline[] => [
      `${index > 0 ? "; " : ""}${roles.join(" and ")}`,
      ...(condition ? [" when ", code(this.written(condition))] : []),
    ]);
    return [
      code(written),
      flow.rule ? code(flow.rule.name.id) : "plain code",
      path.length > 0 ? codes(path, " and ") : "always",
      flow.guards.length > 0 ? codes(new Set(flow.guards.map(({ name }) => name.id))) : "none",
      asked.length === 0 ? "no" : names ? asked : ["if it matches: ", ...asked],
    ];
  }

  private signoff({ outcome, condition, roles, makers }: Signoff): Text[] {
    return [
      outcome === null ? "any" : code(outcome),
      condition ? code(this.written(condition)) : "always",
      roles.join(" and "),
      [
        "the requester, anyone who has already signed, and the makers: ",
        ...codes(["maker", ...makers.map(({ id }) => id)]),
      ],
    ];
  }

  private graph(): Graph {
    const sources = new Map(
      this.reads.flatMap((read) => read.sources.map((each) => this.written(each))).map((label) => [label, { label }]),
    );
    const reads = new Map<Read, Box>(
      this.reads.map((read) => [read, { label: `${read.name.id}: ${this.written(read.type)}` }]),
    );
    const checks = new Map<Check, Box>(this.checks.map((check) => [check, { label: check.name.id }]));
    const labelOf = ({ names, written, signoffs }: Outcome): string =>
      (names?.length ? names.join(" or ") : written) + (signoffs.length > 0 ? " (sign-off)" : "");
    const outcomes = new Map(this.outcomes.map(labelOf).map((label) => [label, { label }]));
    const pairs = [
      ...this.reads.flatMap((read) => read.sources.map((each) => [sources.get(this.written(each)), reads.get(read)])),
      ...this.flow.checks.flatMap(({ check, examines }) =>
        [...new Set([...examines].map(({ read }) => read))].map((read) => [reads.get(read), checks.get(check)]),
      ),
      ...this.outcomes.flatMap((outcome) =>
        outcome.flow.guards.map((check) => [checks.get(check), outcomes.get(labelOf(outcome))]),
      ),
    ];
    const columns = Object.entries({ Sources: sources, Readings: reads, Checks: checks, Outcomes: outcomes });
    return {
      columns: columns
        .map(([title, boxes]) => ({ title, boxes: [...boxes.values()] }))
        .filter(({ boxes }) => boxes.length > 0),
      edges: pairs.flatMap(([from, to]) => (from && to ? [[from, to] as const] : [])),
    };
  }

  private written(span: Span): string {
    return this.unit.file.slice(span);
  }
}

/** The class of each field that has one, or that lies inside one that has. */
function classesIn(unit: Unit, type: TypeExpression, path: string, outer: string | null): [string, string][] {
  const own: [string, string][] = outer === null ? [] : [[path, outer]];
  if (type.kind !== "Named") return type.kind === "Optional" ? classesIn(unit, type.inner, path, outer) : own;
  const meaning = meaningOf(unit, type);
  if (meaning?.kind !== "declared")
    return [...own, ...type.args.flatMap((argument) => classesIn(unit, argument, path, outer))];
  return meaning.declaration.fields.flatMap(({ name, type: inner, dataClass }) =>
    classesIn(meaning.unit, inner, `${path}.${name.id}`, isClass(dataClass) ? dataClass : outer),
  );
}
