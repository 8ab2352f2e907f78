import type { Finding } from "@shio/ledger";
import { DROPS_ARE_WHOLE, filesOf } from "./dropped.ts";
import type { Answer, Job } from "./verify.ts";

/** The source of `worker.ts`, bundled. */
declare const WORKER: string;

const MOST_LISTED = 500;
const UNTRUSTED = "It agrees with itself, but anyone could have made it. Give a public key that you trust.";

// Each is in page.html.
const field = (id: string): HTMLInputElement => document.getElementById(id) as HTMLInputElement;

const workerUrl = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
let files: Job["files"] = new Map();
let isWhole = true;
let worker: Worker | undefined;

for (const id of ["folder", "proof"]) {
  onPick(id, (picked) => choose(picked.map((file) => [file.webkitRelativePath || file.name, file])));
}
for (const id of ["key", "anchor"]) onPick(`${id}-file`, ([file]) => file && fill(id, file));
for (const id of ["key", "anchor", "no-vaults"]) field(id).addEventListener("input", start);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const items = Array.from(event.dataTransfer?.items ?? []).filter(({ kind }) => kind === "file");
  if (items.length === 0) return;
  event.preventDefault();
  filesOf(items).then(takeDropped, fail);
});

function onPick(id: string, use: (picked: File[]) => unknown): void {
  const input = field(id);
  input.addEventListener("change", () => {
    const picked = [...(input.files ?? [])];
    // So that picking the same folder again reads it again.
    input.value = "";
    use(picked);
  });
}

/** A key or a checkpoint counts only if it was dropped by itself, never from inside a folder. */
async function takeDropped(dropped: [string, File][]): Promise<void> {
  const fieldFor = (path: string): string | undefined =>
    /^[^/]*\.(pub|pem|key)$/i.test(path) ? "key" : /^[^/]*\.checkpoint$/i.test(path) ? "anchor" : undefined;
  const evidence = dropped.filter(([path]) => !fieldFor(path));
  if (evidence.length > 0 || dropped.length === 0) choose(evidence, DROPS_ARE_WHOLE);
  for (const [path, file] of dropped) {
    const id = fieldFor(path);
    if (id) await fill(id, file);
  }
}

async function fill(id: string, file: File): Promise<void> {
  field(id).value = await file.text();
  start();
}

function choose(picked: [path: string, file: File][], whole = true): void {
  isWhole = whole;
  const folder = /^[^/]*\//.exec(picked[0]?.[0] ?? "")?.[0] ?? "";
  const prefix = picked.every(([path]) => path.startsWith(folder)) ? folder : "";
  files = new Map(picked.map(([path, file]) => [path.slice(prefix.length), file]));
  field("chosen").textContent = prefix ? `${prefix} (${files.size} files)` : [...files.keys()].slice(0, 3).join(", ");
  if (files.size === 0) fail("that holds no file");
  start();
}

function start(): void {
  worker?.terminate();
  if (files.size === 0) return;
  field("answer").replaceChildren(element("p", "Checking…"));
  worker = new Worker(workerUrl);
  worker.onerror = ({ message }) => fail(message);
  worker.onmessage = ({ data }: MessageEvent<Answer | { entries: number }>) => {
    if ("verdict" in data) show(data);
    else field("answer").replaceChildren(element("p", `Checked ${data.entries} entries…`));
  };
  const job: Job = {
    files,
    isWhole,
    key: field("key").value,
    anchor: field("anchor").value,
    vaults: !field("no-vaults").checked,
  };
  worker.postMessage(job);
}

function fail(why: unknown): void {
  worker?.terminate();
  show({ verdict: "CANNOT VERIFY", facts: [String(why)], problems: [], notes: [] });
}

function show({ verdict, facts, problems, notes }: Answer): void {
  const heading = element(
    "h2",
    verdict === "FAILED" ? `FAILED: ${problems.length} problem${problems.length > 1 ? "s" : ""}` : verdict,
  );
  heading.className = verdict.toLowerCase();
  const said = verdict === "UNTRUSTED" ? [UNTRUSTED, ...facts] : facts;
  field("answer").replaceChildren(
    heading,
    ...said.map((fact) => element("p", fact)),
    list(problems, ""),
    list(notes, "Note: "),
  );
}

function list(findings: Finding<string>[], label: string): HTMLElement {
  const items = findings.slice(0, MOST_LISTED).map(({ word, file, entry, message }) => {
    const place = file ?? (entry === undefined ? "" : `entry ${entry}`);
    return element("li", label, element("b", word), `${place && ` ${place}`}: ${message}`);
  });
  const rest = findings.length - items.length;
  return element("ul", ...items, ...(rest > 0 ? [element("li", `and ${rest} more`)] : []));
}

function element(tag: string, ...content: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}
