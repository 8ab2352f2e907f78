import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { project, ROOT } from "./project.ts";

export const EXAMPLES = join(ROOT, "examples");

export async function listening(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

/** A folder that has what a clone has installed, and a free port for the sandbox bank. */
export async function workspace(files = {}) {
  const folder = project(files);
  folder.install("shio", ROOT);
  folder.install("@sqlite.org", join(ROOT, "node_modules", "@sqlite.org"));
  const server = await listening();
  folder.env.BANK_PORT = String(server.address().port);
  await new Promise((resolve) => server.close(resolve));
  return folder;
}

export async function copyOf(example) {
  const folder = await workspace({ "package.json": '{ "type": "module" }' });
  const leftBehind = /[\\/](keys|records|cards|shio-traces|erp\.jsonl)$/;
  cpSync(join(EXAMPLES, example), folder.folder, { recursive: true, filter: (path) => !leftBehind.test(path) });
  return folder;
}
