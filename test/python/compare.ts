import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { CLEAN_ENV, project, SHIO } from "../project.ts";

const execute = promisify(execFile);
const OPTIONS = { env: CLEAN_ENV, maxBuffer: 2 ** 28 };
const SEPARATOR = "-- next case --";

/** Runs one file under both, and gives what each printed. An error that ends the Shio run is part of its output. */
export async function runBoth(source) {
  const { path } = project({ "main.shio": source, "host.mjs": "export async function pause() {}" });
  const oracle = execute("python3", [join(import.meta.dirname, "oracle.py")], OPTIONS);
  oracle.child.stdin.end(JSON.stringify([source]));
  const shio = execute(process.execPath, [SHIO, "run", path("main.shio")], OPTIONS).catch((failure) => failure);
  const [{ stdout, stderr }, python] = await Promise.all([shio, oracle]);
  return { shio: stdout + stderr, python: JSON.parse(python.stdout)[0] };
}

/** Runs each case as the body of a function, and gives those whose output or exception type differs. */
export async function differences(prelude, cases) {
  const functions = cases.map((body, index) => `def case${index}():\n${indent(body)}`);
  const driver = `
for case in [${cases.map((_, index) => `case${index}`).join(", ")}]:
    try:
        case()
    except Exception as error:
        print("raised", type(error).__name__)
    print("${SEPARATOR}")
`;
  const both = await runBoth([prelude, ...functions, driver].join("\n"));
  const [shio, python] = [both.shio, both.python].map((output) => output.split(SEPARATOR));
  if (python.length <= cases.length) throw new Error(`CPython stopped early: ${python.at(-1)}`);
  if (shio.length <= cases.length) throw new Error(`Shio stopped early: ${shio.at(-1).slice(0, 2000)}`);
  return cases.flatMap((source, at) => (shio[at] === python[at] ? [] : { source, shio: shio[at], python: python[at] }));
}

export function indent(text) {
  return text.replace(/^/gm, "    ");
}
