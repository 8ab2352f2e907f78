import type { Mentions, Sought } from "./mentions.ts";

/** One trusted result. It does not vouch for the agent's own words, which it may only be repeating. */
export interface Voucher {
  result: Mentions;
  /** As in "there is no contact called …". */
  asked: Mentions;
  /** How much the agent had written by then. */
  written: number;
}

/** Trusted results by the values in them, so that an address costs the same however many there are. */
export class Vouchers {
  private readonly unread: Voucher[] = [];
  private readonly byKey = new Map<string, Voucher[]>();
  /** Those in which a name must be searched for. */
  private readonly texts: Voucher[] = [];

  add(voucher: Voucher): void {
    this.unread.push(voucher);
    if (!voucher.result.onlyWhole) this.texts.push(voucher);
  }

  /** Whether one that holds the value passes the test. */
  some(sought: Sought, test: (voucher: Voucher) => boolean): boolean {
    for (const voucher of this.unread.splice(0)) this.index(voucher);
    if (this.byKey.get(sought.key)?.some(test)) return true;
    return sought.phrase !== undefined && this.texts.some((voucher) => voucher.result.has(sought) && test(voucher));
  }

  private index(voucher: Voucher): void {
    for (const key of voucher.result.allKeys()) {
      const holders = this.byKey.get(key);
      if (holders) holders.push(voucher);
      else this.byKey.set(key, [voucher]);
    }
  }
}
