import { digitAt } from "../crypto/bytes.ts";
import { SUFFIX, toStamp } from "../record/names.ts";
import { Column } from "./column.ts";

const WORDS = 4;

/** Every decision of a ledger, in about 50 bytes each. A decision is known by its row, counted from 1. */
export class DecisionTable {
  rows = 0;
  private slots = new Int32Array(1024);
  private readonly id = new Int32Array(WORDS);
  private readonly ids = new Column(Int32Array);
  private readonly agents = new Map<string, number>();
  private readonly agentOf = new Column(Int32Array);
  private readonly stampOf = new Column(Float64Array);
  /** Entries are kept as index + 1, each linked to the one before it of the same decision. */
  private readonly latest = new Column(Int32Array);
  private readonly earlier = new Column(Int32Array);

  /** Gives the decision's row, which is new if this is its first entry. */
  addEntry(id: string, index: number): number {
    this.load(id, 0);
    const row = this.slots[this.slot()] || this.addRow();
    this.earlier.set(index, this.latest.get(row));
    this.latest.set(row, index + 1);
    return row;
  }

  /** 0 for a decision that has no row. */
  rowOf(id: string): number {
    this.load(id, 0);
    return this.slots[this.slot()] ?? 0;
  }

  entriesOf(row: number): number[] {
    const indexes: number[] = [];
    for (let link = this.latest.get(row); link > 0; link = this.earlier.get(link - 1)) indexes.push(link - 1);
    return indexes.reverse();
  }

  setFile(row: number, name: string): void {
    const agent = name.slice(0, -SUFFIX);
    if (!this.agents.has(agent)) this.agents.set(agent, this.agents.size + 1);
    this.agentOf.set(row, this.agents.get(agent) ?? 0);
    this.stampOf.set(row, toStamp(name));
  }

  /** The row of the decision whose file has this well-formed name, or 0. */
  rowOfFile(name: string): number {
    this.load(name, name.length - 37);
    const row = this.slots[this.slot()] ?? 0;
    const same =
      this.stampOf.get(row) === toStamp(name) && this.agentOf.get(row) === this.agents.get(name.slice(0, -SUFFIX));
    return same ? row : 0;
  }

  private load(text: string, start: number): void {
    for (let word = 0; word < WORDS; word++) {
      let value = 0;
      for (let digit = 0; digit < 8; digit++) value = (value << 4) | digitAt(text, start + 8 * word + digit);
      this.id[word] = value;
    }
  }

  /** The slot that holds the loaded id, or the empty one where it belongs. */
  private slot(): number {
    const mask = this.slots.length - 1;
    let mixed = 0;
    for (let word = 0; word < WORDS; word++) {
      mixed = Math.imul(mixed ^ (this.id[word] ?? 0), 0x9e3779b1);
      mixed ^= mixed >>> 15;
    }
    for (let slot = mixed & mask; ; slot = (slot + 1) & mask) {
      const row = this.slots[slot] ?? 0;
      if (row === 0 || this.isLoaded(row)) return slot;
    }
  }

  private isLoaded(row: number): boolean {
    for (let word = 0; word < WORDS; word++) if (this.ids.get(WORDS * row + word) !== this.id[word]) return false;
    return true;
  }

  private addRow(): number {
    const row = ++this.rows;
    for (let word = 0; word < WORDS; word++) this.ids.set(WORDS * row + word, this.id[word] ?? 0);
    this.slots[this.slot()] = row;
    if (2 * row > this.slots.length) this.grow();
    return row;
  }

  private grow(): void {
    this.slots = new Int32Array(2 * this.slots.length);
    for (let row = 1; row <= this.rows; row++) {
      for (let word = 0; word < WORDS; word++) this.id[word] = this.ids.get(WORDS * row + word);
      this.slots[this.slot()] = row;
    }
  }
}
