// From a keystroke to the server's answer, over the real protocol, in a process of its own.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { atMost, interleave, type Row, SHIO, type Suite, time, withScratch } from "../harness.ts";

/** A few seconds of typing. */
const ROUNDS = 31;

export const suite: Suite = ({ quick }) =>
  withScratch(async (folder) => {
    const rows: Row[] = [];
    for (const lines of quick ? [2000] : [2000, 20_000]) rows.push(await measure(folder, lines, quick ? 7 : ROUNDS));
    return rows;
  });

async function measure(folder: string, lines: number, rounds: number): Promise<Row> {
  const server = spawn(process.execPath, [SHIO, "lsp", "--stdio"]);
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const textDocument = { uri: pathToFileURL(join(folder, "desks.shio")).href, languageId: "shio", version: 1 };
  const text = Array.from({ length: lines / desk(0).split("\n").length }, (_, index) => desk(index)).join("\n");
  const edit = (method: string, edited: string, findings: number): Promise<void> =>
    new Promise((resolve, reject) => {
      connection.onNotification("textDocument/publishDiagnostics", ({ diagnostics }: { diagnostics: unknown[] }) =>
        diagnostics.length === findings ? resolve() : reject(new Error(JSON.stringify(diagnostics))),
      );
      const params = { textDocument: { ...textDocument, text: edited }, contentChanges: [{ text: edited }] };
      void connection.sendNotification(`textDocument/${method}`, params);
    });
  const position = { line: 12, character: "    check known0: bill.".length };
  const ask = (method: string): Promise<number> =>
    time(() => connection.sendRequest(`textDocument/${method}`, { textDocument, position }));
  try {
    connection.listen();
    await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
    const opening = await time(() => edit("didOpen", text, 0));
    const figures = await interleave(rounds, {
      "diagnostics, with flow analysis": () => time(() => edit("didChange", text, 0)),
      hover: () => ask("hover"),
      "diagnostics, with a syntax error": () =>
        time(() => edit("didChange", text.replace(/(?<=bill\.)payee.*/, ""), 1)),
      "completion on that line": () => ask("completion"),
    });
    const slowest = Math.max(figures["diagnostics, with flow analysis"], figures["diagnostics, with a syntax error"]);
    return {
      work: `The language server, on a file of ${lines.toLocaleString("en")} lines`,
      unit: "ms",
      figures: { ...figures, "the first diagnostics, cold": opening },
      targets: lines === 2000 ? [atMost("diagnostics after an edit, ms", slowest, 100)] : [],
    };
  } finally {
    connection.dispose();
    server.kill();
  }
}

/** Twenty-five lines, with the forms of a real agent. */
function desk(n: number): string {
  return `type Bill${n}:
    payee: str as Name      # who is to be paid
    costs: list[decimal]
    total: decimal
    due: date?

def within${n}(amount, limits):
    return any(low <= amount < high for low, high in limits)

agent desk${n}(mail: Source, payees: list[str], bank, llm):
    read bill: Bill${n} from mail by llm:
        Read this bill. We know {len(payees)} payees.
    check known${n}: bill.payee in payees, "we do not know {bill.payee}"
    check adds_up: sum(bill.costs) == bill.total, "the costs come to {sum(bill.costs):,.2f}"
    check usual after adds_up: within${n}(bill.total, [(0, ${n + 100}), (500, 900)])
    for cost in bill.costs:
        check positive[cost]: cost > 0
    rule decide:
        if checks.failures():
            return {"action": "HOLD", "why": [failure["detail"] for failure in checks.failures()]}
        receipt = bank.pay(bill.payee, bill.total)
        return {"action": "PAID", "receipt": receipt}
    print(f"desk ${n} is done with {mail.name!r}")
    return decide
`;
}
