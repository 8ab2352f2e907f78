import { styleText } from "node:util";

const CONTROLS = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Makes text that came from a model, a record or a user safe to show on one line. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (control) => (control === "\n" ? "\\n" : escapeUnit(control)));
}

/** As `printable`, but line ends and tabs stay. */
export function printableLines(text: string): string {
  return text.replace(CONTROLS, (control) => (control === "\n" || control === "\t" ? control : escapeUnit(control)));
}

export function say(line: string): void {
  process.stdout.write(`${line}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function sayJson(value: unknown): void {
  say(printableLines(JSON.stringify(value, null, 2)));
}

export type Colour = "red" | "green" | "yellow" | "dim" | "bold";

export function paint(colour: Colour, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && !process.env.NO_COLOR ? styleText(colour, text) : text;
}

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
