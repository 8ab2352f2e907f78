/** Lets a fixed number of calls run at once, and the rest in order of arrival. */
export class Slots {
  private readonly waiting: { start: (() => void) | null }[] = [];
  private next = 0;

  constructor(private free: number) {}

  /** Rejects, without taking a slot, if the signal aborts first. */
  take(signal: AbortSignal | undefined): Promise<void> | undefined {
    if (this.free > 0) {
      this.free--;
      return undefined;
    }
    return new Promise((resolve, reject) => {
      const turn: { start: (() => void) | null } = {
        start: () => {
          signal?.removeEventListener("abort", leave);
          resolve();
        },
      };
      const leave = (): void => {
        turn.start = null;
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", leave, { once: true });
      this.waiting.push(turn);
    });
  }

  release(): void {
    let start: (() => void) | null | undefined;
    while (!start && this.next < this.waiting.length) start = this.waiting[this.next++]?.start;
    if (this.next * 2 >= this.waiting.length) {
      this.waiting.splice(0, this.next);
      this.next = 0;
    }
    if (start) start();
    else this.free++;
  }
}
