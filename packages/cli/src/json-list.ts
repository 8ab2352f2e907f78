import { printableLines, say } from "./terminal.ts";

/** Prints a JSON list an item at a time, since a million records do not fit in one string. It may be an object's first member. */
export class JsonList {
  private isOpen = false;
  private readonly margin: string;

  constructor(private readonly member?: string) {
    this.margin = member === undefined ? "\n  " : "\n    ";
  }

  add(item: object): void {
    const opening = this.member === undefined ? "[" : `{\n  ${JSON.stringify(this.member)}: [`;
    process.stdout.write(`${this.isOpen ? "," : opening}${this.margin}${toText(item).replaceAll("\n", this.margin)}`);
    this.isOpen = true;
  }

  /** After at least one item. `rest` are the object's other members. */
  end(rest?: object): void {
    if (this.member === undefined) say("\n]");
    else say(`\n  ]${rest ? `,${toText(rest).slice(1)}` : "\n}"}`);
  }
}

function toText(value: object): string {
  return printableLines(JSON.stringify(value, null, 2));
}
