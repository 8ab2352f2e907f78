// npm run bench [-- --quick] [--json] [SUITE...]

import { existsSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import type { Row, Suite } from "./harness.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean", default: false }, json: { type: "boolean", default: false } },
});
const locate = (name: string): URL => new URL(`${name}/suite.ts`, import.meta.url);
const all = readdirSync(new URL(".", import.meta.url)).filter((name) => existsSync(locate(name)));
const machine = `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`;
const rows: Row[] = [];

if (!values.json)
  console.log(
    values.quick
      ? `${machine}\nAt these small sizes start-up counts for much, so only a full run judges the targets.`
      : machine,
  );
for (const name of positionals.length > 0 ? positionals : all) {
  const { suite }: { suite: Suite } = await import(locate(name).href);
  const measured = await suite({ quick: values.quick });
  rows.push(...measured);
  if (!values.json) for (const row of measured) console.log(show(row));
}
if (values.json) console.log(JSON.stringify({ machine, rows }, null, 2));

function show({ work, unit, figures, targets }: Row): string {
  return [
    `\n${work}`,
    ...Object.entries(figures).map(([name, figure]) => `  ${name.padEnd(34)} ${round(figure).padStart(10)} ${unit}`),
    ...targets.map(
      ({ claim, measured, bound, met }) => `  ${met ? "met   " : "MISSED"} ${claim}: ${round(measured)} (${bound})`,
    ),
  ].join("\n");
}

function round(figure: number): string {
  return figure.toLocaleString("en", { maximumSignificantDigits: 3 });
}
