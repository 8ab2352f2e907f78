import {
  createConnection,
  type InitializeParams,
  LSPErrorCodes,
  ResponseError,
  type ServerCapabilities,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { type Document, toOffset } from "./document.ts";
import { definitionsOf, Refusal, referencesTo, renamable, rename } from "./navigation.ts";
import { Workspace } from "./workspace.ts";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
  hoverProvider: true,
  completionProvider: { triggerCharacters: ["."] },
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
};

/** Speaks the Language Server Protocol on two streams, and ends the process when the editor leaves. It runs no program. */
export function serve(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(input, output);
  const workspace = new Workspace();
  const stale = new Set<string>();

  connection.onInitialize((params) => {
    workspace.setRoots(rootsOf(params));
    return { capabilities: CAPABILITIES, serverInfo: { name: "shio" } };
  });

  connection.onDidOpenTextDocument(({ textDocument: { uri, text, languageId } }) => {
    workspace.open(uri, text, languageId);
    refresh(uri);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri }, contentChanges }) => {
    for (const { text } of contentChanges) workspace.open(uri, text);
    refresh(uri);
  });
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    workspace.close(uri);
    stale.delete(uri);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    refresh();
  });
  connection.onDidSaveTextDocument(() => refresh());
  connection.onDidChangeWatchedFiles(() => refresh());

  connection.onDocumentSymbol(({ textDocument }) => workspace.at(textDocument.uri)?.outline());
  connection.onHover((params) => ask(params, (document, offset) => document.hover(offset)));
  connection.onCompletion((params) => ask(params, (document, offset) => document.complete(offset)));
  connection.onDefinition((params) => ask(params, (document, offset) => definitionsOf(workspace, document, offset)));
  connection.onReferences((params) =>
    ask(params, (document, offset) => referencesTo(workspace, document, offset, params.context.includeDeclaration)),
  );
  connection.onPrepareRename((params) => ask(params, renamable));
  connection.onRenameRequest((params) =>
    ask(params, (document, offset) => rename(workspace, document, offset, params.newName)),
  );
  connection.listen();

  function ask<Answer>(
    { textDocument, position }: TextDocumentPositionParams,
    answer: (document: Document, offset: number) => Answer,
  ): Answer | null {
    const document = workspace.at(textDocument.uri);
    try {
      return document ? answer(document, toOffset(document.file, position)) : null;
    } catch (error) {
      throw error instanceof Refusal ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
    }
  }

  /** Any open file may import the one that changed, so all are checked again, that one first. */
  function refresh(changed?: string): void {
    const isIdle = stale.size === 0;
    stale.clear();
    for (const uri of [changed ?? [], workspace.openUris()].flat()) stale.add(uri);
    if (isIdle) setTimeout(publishNext);
  }

  /** One file at a time, so that keystrokes which arrive meanwhile are checked together. */
  async function publishNext(): Promise<void> {
    const [uri] = stale;
    if (uri === undefined) return;
    stale.delete(uri);
    if (stale.size > 0) setTimeout(publishNext);
    try {
      await connection.sendDiagnostics({ uri, diagnostics: (await workspace.at(uri)?.diagnostics()) ?? [] });
    } catch (error) {
      connection.console.error(`cannot check ${uri}: ${error}`);
    }
  }
}

function rootsOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  return workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
}
