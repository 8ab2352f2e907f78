import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

/** Starts the bundled server on the editor's own Node. */
export function activate(context: ExtensionContext): Promise<void> {
  const server = { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.stdio };
  const fileEvents = workspace.createFileSystemWatcher("**/*.{shio,policy,ts,mts,js,mjs}");
  const documentSelector = ["shio", "shio-policy"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  context.subscriptions.push(fileEvents);
  client = new LanguageClient("shio", "Shio", server, { documentSelector, synchronize: { fileEvents } });
  return client.start();
}

export function deactivate(): Promise<void> | undefined {
  return client?.stop();
}
