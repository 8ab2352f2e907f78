const PAGE_BITS = 14;
const PAGE_SIZE = 1 << PAGE_BITS;

type Page = Float64Array | Int32Array | Uint8Array;

/** A list of numbers that grows a page at a time, so that a million entries cost a few megabytes. Unset means 0. */
export class Column {
  private readonly pages: Page[] = [];

  constructor(private readonly PageType: new (length: number) => Page) {}

  get(index: number): number {
    return this.pages[index >> PAGE_BITS]?.[index & (PAGE_SIZE - 1)] ?? 0;
  }

  set(index: number, value: number): void {
    const page = this.pages[index >> PAGE_BITS] ?? new this.PageType(PAGE_SIZE);
    this.pages[index >> PAGE_BITS] = page;
    page[index & (PAGE_SIZE - 1)] = value;
  }
}
