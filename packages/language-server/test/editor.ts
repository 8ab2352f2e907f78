import { spawn } from "node:child_process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { createProtocolConnection } from "vscode-languageserver/node";
import { project, SHIO } from "../../../test/project.ts";

/** An editor with a project open, talking to a server process. In a place, `‸` marks the cursor. */
export async function editor(files = {}, { command = [SHIO, "lsp", "--stdio"], rooted = true } = {}) {
  const folder = project(files);
  const server = spawn(process.execPath, command, { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  const uriOf = (name) => (name.includes(":") ? name : pathToFileURL(folder.path(name)).href);
  const nameOf = (uri) => fileURLToPath(uri).slice(folder.folder.length + 1);
  const [texts, published] = [new Map(), new Map()];
  const textOf = (name) => texts.get(name) ?? folder.read(name);
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) =>
    published.set(uri, diagnostics),
  );
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: null,
    rootUri: rooted ? uriOf(".") : null,
    capabilities: {},
  });
  await connection.sendNotification("initialized", {});

  const type = (name, text = textOf(name)) => {
    const textDocument = { uri: uriOf(name), version: 1, languageId: "", text };
    const method = texts.has(name) ? "didChange" : "didOpen";
    texts.set(name, text);
    published.clear();
    return connection.sendNotification(`textDocument/${method}`, { textDocument, contentChanges: [{ text }] });
  };
  const askAt = (method, name, offset, more) => {
    const lines = textOf(name).slice(0, offset).split("\n");
    const position = { line: lines.length - 1, character: lines.at(-1).length };
    return connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(name) }, position, ...more });
  };
  const ask = (method, name, place, more) => {
    const start = textOf(name).indexOf(place.replace("‸", ""));
    expect(start, place).not.toBe(-1);
    return askAt(method, name, start + place.indexOf("‸"), more);
  };
  const spell = ({ uri, range }) => `${nameOf(uri)}:${range.start.line + 1}:${slice(textOf(nameOf(uri)), range)}`;

  return {
    folder,
    server,
    connection,
    uriOf,
    textOf,
    type,
    ask,
    askAt,
    async diagnostics(name) {
      await expect.poll(() => published.has(uriOf(name)), { timeout: 20_000, interval: 5 }).toBe(true);
      return published.get(uriOf(name));
    },
    hover: async (name, place) => (await ask("hover", name, place))?.contents.value,
    definitions: async (name, place) => (await ask("definition", name, place)).map(spell),
    references: async (name, place) =>
      (await ask("references", name, place, { context: { includeDeclaration: true } })).map(spell),
    /** Types a text that holds the cursor, and gives what is offered there. */
    async offers(name, text) {
      await type(name, text.replace("‸", ""));
      return (await askAt("completion", name, text.indexOf("‸"))).map(({ label }) => label);
    },
    /** Gives each file that changes, as it would then be. */
    async rename(name, place, newName) {
      const { changes } = await ask("rename", name, place, { newName });
      return Object.fromEntries(
        Object.entries(changes).map(([uri, edits]) => [nameOf(uri), apply(textOf(nameOf(uri)), edits)]),
      );
    },
  };
}

export function slice(text, { start, end }) {
  return text.split(/\r?\n/)[start.line].slice(start.character, end.character);
}

function apply(text, edits) {
  const lines = text.split("\n");
  for (const { range, newText } of edits.toReversed()) {
    const line = lines[range.start.line];
    lines[range.start.line] = line.slice(0, range.start.character) + newText + line.slice(range.end.character);
  }
  return lines.join("\n");
}
