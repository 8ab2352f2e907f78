import { lookup } from "shio";

const SUPPLIERS = new Map([["Oakmere Tools", "918020045502"]]);

/** The account that is on file for a supplier. */
export const account_of = lookup((supplier: string) => SUPPLIERS.get(supplier));

export function transfer(account: string, amount: string, idempotencyKey: string): string {
  console.log(`the bank pays ${amount} to the account ending ${account.slice(-4)}`);
  return `transfer ${idempotencyKey}`;
}
