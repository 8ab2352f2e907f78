import type { Hover } from "vscode-languageserver/node";
import { type Mention, plain, textBefore, toHover, toRange } from "../document.ts";
import type { Block, PolicyDocument } from "./document.ts";
import { FORMS, HANDLINGS, RETAIN, SETTINGS } from "./words.ts";

const MEANINGS = new Map([...FORMS, ...SETTINGS, ...HANDLINGS, ...RETAIN]);

/** What each version says of a class, a table or one of its values. */
export function describeShared(policies: readonly PolicyDocument[], { key, kind, name }: Mention): string[] {
  const rows = policies.flatMap((policy) =>
    policy
      .mentions()
      .filter((mention) => mention.key === key)
      .map(({ block, entry }) => {
        const { name: title, version } = block.header;
        const says = entry
          ? entry.items.map((item) => policy.file.slice(item))
          : block.entries.map(({ key }) => key.text);
        const cells = [
          `${title.text}, ${version.text}`,
          setting(block, "effective"),
          setting(block, "applies_to") || "all",
        ];
        return `| ${[...cells, says.join(", ")].map(plain).join(" | ")} |`;
      }),
  );
  if (rows.length === 0) return [`No ${kind === "class" ? "policy" : "table"} in this project names ${plain(name)}.`];
  return [["| Version | From | Applies to | Says |", "| --- | --- | --- | --- |", ...rows].join("\n")];
}

/** The meaning of a keyword. */
export function describeWord({ file }: PolicyDocument, offset: number): Hover | null {
  const before = textBefore(file, offset);
  const start = offset - (/\w*$/.exec(before)?.[0].length ?? 0);
  const word = /^\w*/.exec(file.text.slice(start, start + 20))?.[0] ?? "";
  const meaning = /["#]/.test(before) ? undefined : MEANINGS.get(word.toLowerCase());
  return meaning ? toHover(toRange(file, { start, end: start + word.length }), [plain(meaning)]) : null;
}

function setting({ settings }: Block, name: string): string {
  const items = settings.find(({ key }) => key.text.toLowerCase() === name)?.items ?? [];
  const words = items.flatMap((item) => (item.kind === "List" ? item.items : item));
  return words.map((item) => ("text" in item ? item.text : "")).join(", ");
}
