export type { Document } from "./document/blocks.ts";
export { toHtml } from "./document/html.ts";
export { toMarkdown } from "./document/markdown.ts";
export { decisionMap } from "./map/map.ts";
export { type EvidenceData, type EvidenceOptions, gatherEvidence } from "./pack/data.ts";
export { checkPack, MANIFEST, type PackProblem } from "./pack/manifest.ts";
export { buildPack } from "./pack/pack.ts";
