/** Holds a usual batch. A larger one gets a buffer of its own. */
const KEPT_BYTES = 1 << 21;
const MOST_BYTES_PER_UNIT = 3;

/** Lays files end to end. It reuses one buffer, since a new one for each batch keeps the collector busy. */
export class Packer {
  private kept: Buffer | undefined;

  /** The bytes last until the next call. */
  pack(contents: (string | Uint8Array)[]): { bytes: Buffer; starts: number[]; lengths: number[] } {
    const buffer = this.bufferFor(contents);
    const [starts, lengths]: [number[], number[]] = [[], []];
    let end = 0;
    for (const content of contents) {
      const length = typeof content === "string" ? buffer.write(content, end) : Buffer.from(content).copy(buffer, end);
      starts.push(end);
      lengths.push(length);
      end += length;
    }
    return { bytes: buffer.subarray(0, end), starts, lengths };
  }

  private bufferFor(contents: (string | Uint8Array)[]): Buffer {
    if (contents.reduce((sum, { length }) => sum + length, 0) * MOST_BYTES_PER_UNIT > KEPT_BYTES) {
      return Buffer.allocUnsafe(contents.reduce((sum, content) => sum + Buffer.byteLength(content), 0));
    }
    this.kept ??= Buffer.allocUnsafe(KEPT_BYTES);
    return this.kept;
  }
}
