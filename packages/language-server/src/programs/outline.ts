import { statementsIn, targetNames, type Unit } from "@shio/boundary";
import type { Name, Span, Statement } from "@shio/parser";
import { type DocumentSymbol, SymbolKind } from "vscode-languageserver/node";
import { toRange } from "../document.ts";

export function outlineOf({ file, module }: Unit): DocumentSymbol[] {
  return block(module.body, true);

  function block(body: readonly Statement[], isTop = false): DocumentSymbol[] {
    return statementsIn(body).flatMap((statement) => symbolsOf(statement, isTop));
  }

  function symbolsOf(node: Statement, isTop: boolean): DocumentSymbol | DocumentSymbol[] {
    switch (node.kind) {
      case "Agent":
        return symbol(node.name, node, SymbolKind.Class, "agent", block(node.body));
      case "Def":
      case "Rule":
        return symbol(node.name, node, SymbolKind.Function, node.kind.toLowerCase(), block(node.body));
      case "Type": {
        const fields = node.fields.map((field) => symbol(field.name, field, SymbolKind.Field, file.slice(field.type)));
        return symbol(node.name, node, SymbolKind.Struct, "type", fields);
      }
      case "Codes": {
        const codes = node.entries.map(({ code }) => symbol(code, code, SymbolKind.EnumMember, ""));
        return symbol("codes", node, SymbolKind.Enum, "", codes);
      }
      case "Read":
        return symbol(node.name, node, SymbolKind.Variable, `read ${file.slice(node.type)}`);
      case "Check":
      case "When":
        return symbol(node.name, node, SymbolKind.Boolean, node.kind.toLowerCase());
      case "Model":
      case "Tool":
        return symbol(node.name, node, SymbolKind.Object, node.kind.toLowerCase());
      case "Signoff":
        return symbol(`signoff ${node.outcome ?? "*"}`, node, SymbolKind.Event, node.roles.join(" and "));
      case "Settle":
        return symbol(
          `settle ${node.outcome ?? "*"}`,
          node,
          SymbolKind.Event,
          `from ${node.agent.id}`,
          block(node.body),
        );
      case "Main":
        return symbol("main", node, SymbolKind.Function, "", block(node.body));
      case "Assign":
        return isTop
          ? node.targets.flatMap(targetNames).map((name) => symbol(name, node, SymbolKind.Constant, ""))
          : [];
      default:
        return [];
    }
  }

  function symbol(
    name: Name | string,
    span: Span,
    kind: SymbolKind,
    detail: string,
    children: DocumentSymbol[] = [],
  ): DocumentSymbol {
    const [label, selected] =
      typeof name === "string" ? [name, { start: span.start, end: span.start }] : [name.id, name];
    return { name: label, kind, detail, range: toRange(file, span), selectionRange: toRange(file, selected), children };
  }
}
