import {
  analyseFlow,
  type CheckedProgram,
  codeTexts,
  definitionOf,
  type Flow,
  flowWarnings,
  soleBinding,
  type Unit,
} from "@shio/boundary";
import type { Cryptography } from "@shio/ledger";
import type { Agent, Settle } from "@shio/parser";
import { type Block, code, codes, type Document, heading, paragraph, type Text, table } from "../document/blocks.ts";
import { AgentMap } from "./agent.ts";
import { outsideOf } from "./outside.ts";

/** A program's technical documentation, from its source alone. The program must have no errors. */
export function decisionMap(program: CheckedProgram, crypto: Pick<Cryptography, "sha256">): Document {
  const { entry, regulated } = program;
  const units = program.units.toReversed();
  const flow = analyseFlow(program);
  const { models, tables, lookups, actions, tools } = outsideOf(program, flow);
  const hosts = new Set(
    units.flatMap(({ imports }) =>
      [...imports.values()].flatMap((target) => (target.kind === "host" ? target.specifier : [])),
    ),
  );
  const warnings = flowWarnings(flow).map(({ file, span, message }) => [
    `${file.path}:${file.locate(span.start).line}`,
    message,
  ]);
  const title = `Decision map: ${entry.file.path}`;
  const blocks: Block[] = [
    heading(1, title),
    paragraph(
      "This page is made from the source, and each decision record names the same hashes. ",
      regulated
        ? "The program is regulated: it runs only with a signing key and pinned models."
        : "The program is not marked regulated.",
    ),
    ...table(
      ["File", "SHA-256"],
      units.map(({ file }) => [file.path, code(crypto.sha256(file.text))]),
    ),
    heading(2, "What the model is trusted with"),
    paragraph(
      "A model only proposes values of a declared type. It decides nothing and can take no action: checks test what it proposes, and only a rule turns that into an outcome. No answer is never a yes.",
    ),
    heading(3, "Warnings for the reviewer"),
    ...table(
      ["Where", "Warning"],
      warnings,
      "None: each reading is checked, each check is consulted, and no action uses a field that no check examined.",
    ),
    ...table(["Outcome of the rule", "Uses fields that no check examines"], uncheckedOutcomes(flow)),
    ...units.flatMap((unit) =>
      agentsIn(unit).flatMap((agent) =>
        new AgentMap(unit, agent, flow, codeTexts(unit, units)).blocks(settlesOf(agent, units)),
      ),
    ),
    heading(2, "Outside the program"),
    ...table(["Back end", "Model", "Pin"], models, "It makes no model itself: its caller passes them in."),
    paragraph(
      "Decision tables: ",
      ...(tables.size > 0 ? codes(tables) : ["none"]),
      ". Lookups: ",
      ...(lookups.size > 0 ? codes(lookups) : ["none"]),
      ".",
    ),
    ...table(["Action", "Where", "Model output that reaches it", "Guarded by"], actions, "It takes no action."),
    ...table(["Tool", "Effect", "Parameters", "Its result"], tools),
    ...(hosts.size > 0
      ? [paragraph("This map does not look into host code, which must be reviewed too: ", ...codes(hosts), ".")]
      : []),
  ];
  return { title, blocks };
}

function agentsIn({ names }: Unit): Agent[] {
  return [...names.scopes.keys()].filter((node) => node.kind === "Agent");
}

function settlesOf(agent: Agent, units: readonly Unit[]): [Unit, Settle][] {
  return units.flatMap((unit) =>
    unit.module.body
      .filter((statement) => statement.kind === "Settle")
      .filter((settle) => soleBinding(definitionOf(unit, settle.agent)?.variable) === agent)
      .map((settle): [Unit, Settle] => [unit, settle]),
  );
}

function uncheckedOutcomes({ outcomes, checks }: Flow): Text[][] {
  const examined = new Set(checks.flatMap(({ examines }) => [...examines]));
  return outcomes.flatMap(({ unit, rule, statement, fields }) => {
    const open = fields.filter((field) => !field.unchecked && !examined.has(field)).map(({ path }) => path);
    const place = `, at ${unit.file.path}:${unit.file.locate(statement.start).line}`;
    return rule && open.length > 0 ? [[[code(rule.name.id), place], codes(open)]] : [];
  });
}
