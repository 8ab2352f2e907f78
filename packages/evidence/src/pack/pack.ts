import type { CheckedProgram } from "@shio/boundary";
import type { Body, Cryptography, Signer } from "@shio/ledger";
import { toHtml } from "../document/html.ts";
import { toMarkdown } from "../document/markdown.ts";
import { decisionMap } from "../map/map.ts";
import type { EvidenceData } from "./data.ts";
import { MANIFEST, signManifest } from "./manifest.ts";
import { evidenceReport } from "./report.ts";

interface PackTools {
  signer: Signer;
  crypto: Cryptography;
  /** The program that made some decisions, from its kept source; undefined if that cannot be had. */
  programOf(stamp: Body["program"]): Promise<CheckedProgram | undefined>;
}

/** The files of an evidence pack, with its signed manifest. */
export async function buildPack(
  data: EvidenceData,
  { signer, crypto, programOf }: PackTools,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const maps: string[] = [];
  for (const { stamp } of data.programs) {
    const program = await programOf(stamp);
    const stem = `programs/${stamp.file.replace(/\.shio$/, "").replace(/[^\w-]/g, "_")}-${stamp.sha256.slice(0, 12)}`;
    const name = files.has(`${stem}.md`) ? `${stem}-${maps.length + 1}` : stem;
    maps.push(program ? `${name}.html` : "none: its kept source cannot be read");
    const map = program && decisionMap(program, crypto);
    if (map) files.set(`${name}.md`, toMarkdown(map)).set(`${name}.html`, toHtml(map));
  }
  const report = evidenceReport(data, maps);
  files
    .set("evidence.md", toMarkdown(report))
    .set("evidence.html", toHtml(report))
    .set("data.json", `${JSON.stringify(data, null, 2)}\n`);
  return files.set(MANIFEST, await signManifest(files, signer, crypto));
}
