import type { Span } from "../diagnostics/source.ts";
import type { Clause, Collection, DictDisplay, Expression } from "../syntax/expressions.ts";
import type { Progress } from "./progress.ts";
import { toValue } from "./targets.ts";

type Entry = DictDisplay["entries"][number];
type Contents = { head: Expression } & ({ clauses: Clause[] } | { items: Expression[]; comma: boolean });
type DictContents = { entry: Entry } & ({ clauses: Clause[] } | { entries: Entry[] });

const COMPREHENSIONS = { List: "ListComprehension", Set: "SetComprehension", Tuple: "Generator" } as const;

export function toParenthesised(p: Progress, contents: Contents | null, span: Span): Expression {
  const isGroup = contents && "items" in contents && contents.items.length === 0 && !contents.comma;
  return isGroup ? toValue(p, contents.head) : toCollection(p, "Tuple", contents, span);
}

export function toCollection(p: Progress, kind: Collection["kind"], contents: Contents | null, span: Span): Expression {
  const { start, end } = span;
  if (contents === null) return { kind, items: [], start, end };
  if ("items" in contents) return { kind, items: [contents.head, ...contents.items], start, end };
  return { kind: COMPREHENSIONS[kind], item: toValue(p, contents.head), clauses: contents.clauses, start, end };
}

export function toBraces(p: Progress, contents: Contents | DictContents | null, span: Span): Expression {
  const { start, end } = span;
  if (contents === null) return { kind: "Dict", entries: [], start, end };
  if (!("entry" in contents)) return toCollection(p, "Set", contents, span);
  const { key, value } = contents.entry;
  if (key) toValue(p, key);
  if ("entries" in contents) return { kind: "Dict", entries: [contents.entry, ...contents.entries], start, end };
  if (key === null) p.fail("misplaced-star", value);
  return { kind: "DictComprehension", key, item: value, clauses: contents.clauses, start, end };
}
