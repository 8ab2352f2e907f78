import type { Expression, Name } from "../syntax/expressions.ts";
import type { Statement } from "../syntax/statements.ts";

/** The names that statements bind in the scope where they stand, for when a broken header takes them out of the tree. */
export function bindingsOf(statements: Statement[]): Name[] {
  return statements.flatMap((statement): Name[] => {
    switch (statement.kind) {
      case "Assign":
        return statement.targets.flatMap(namesIn);
      case "ToolCall":
        return typeof statement.result === "object" && statement.result ? namesIn(statement.result) : [];
      case "For":
        return [...namesIn(statement.target), ...bindingsOf([...statement.body, ...statement.otherwise])];
      case "If":
      case "While":
        return bindingsOf([...statement.body, ...statement.otherwise]);
      case "Try": {
        const { body, handlers, otherwise, finalizer } = statement;
        return bindingsOf([...body, ...handlers.flatMap((handler) => handler.body), ...otherwise, ...finalizer]);
      }
      case "ImportFrom":
        return statement.names.map(({ name }) => name);
      case "InvalidStatement":
        return statement.binds;
      default:
        return "name" in statement ? [statement.name] : [];
    }
  });
}

function namesIn(target: Expression): Name[] {
  if (target.kind === "Tuple" || target.kind === "List") return target.items.flatMap(namesIn);
  if (target.kind === "Starred") return namesIn(target.value);
  return target.kind === "Name" ? [target] : [];
}
