import type { Readable } from "node:stream";

/** As in the official SDK. */
const LONGEST_LINE = 10 * 2 ** 20;

/** Splits at line feeds only, and throws on a line that is too long. Blank lines are dropped. */
export async function* linesOf(stream: Readable): AsyncIterable<string> {
  let rest = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const lines: string[] = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    if (rest.length > LONGEST_LINE) throw new Error("a message is longer than 10 MiB");
    // To JSON a carriage return is a space, but to some servers it ends a message.
    yield* lines.map((line) => line.replaceAll("\r", " ").trim()).filter((line) => line !== "");
  }
}
