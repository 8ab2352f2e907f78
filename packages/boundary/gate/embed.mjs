// Puts gate.shio into a module, since the portable core reads no files.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const text = readFileSync("gate/gate.shio", "utf8").replaceAll("\r\n", "\n");
mkdirSync("src/generated", { recursive: true });
writeFileSync("src/generated/gate.ts", `export const text: string = ${JSON.stringify(text)};\n`);
