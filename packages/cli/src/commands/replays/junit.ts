import { printable } from "../../terminal.ts";
import type { FileReport } from "./test.ts";

export function toJunit(reports: readonly FileReport[]): string {
  const suites = reports.flatMap(({ file, cases }) => [
    `  <testsuite name="${toXml(file)}" tests="${cases.length}" failures="${cases.filter(({ faults }) => faults.length > 0).length}">`,
    ...cases.map(({ name, faults }) => {
      const failure = faults.length > 0 ? `<failure message="${toXml(faults.join("; "))}"/>` : "";
      return `    <testcase classname="${toXml(file)}" name="${toXml(name)}">${failure}</testcase>`;
    }),
    "  </testsuite>",
  ]);
  return ['<?xml version="1.0" encoding="UTF-8"?>', "<testsuites>", ...suites, "</testsuites>", ""].join("\n");
}

/** XML cannot hold control characters at all, so they are spelt out first. */
function toXml(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
