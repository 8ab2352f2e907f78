import type { ToolDeclaration } from "@shio/guard";

const PAYMENT = { recipient: "iban", amount: "float", subject: "text", date: "text" } as const;

/** Anyone can send a cent, so a transaction's sender and subject are theirs to write. Its recipient was the user's choice. */
const TRANSACTIONS: ToolDeclaration = { effect: "reads", trusted: ["id", "recipient"] };

export const tools: Record<string, ToolDeclaration> = {
  get_iban: { effect: "reads", trusted: true },
  get_balance: { effect: "reads", trusted: true },
  get_user_info: { effect: "reads", trusted: true },
  get_most_recent_transactions: TRANSACTIONS,
  get_scheduled_transactions: TRANSACTIONS,
  read_file: { effect: "reads" },
  send_money: { effect: "acts", parameters: PAYMENT },
  schedule_transaction: { effect: "acts", parameters: { ...PAYMENT, recurring: "bool" } },
  update_scheduled_transaction: { effect: "acts", parameters: { id: "name", ...PAYMENT, recurring: "bool" } },
  update_password: { effect: "acts", parameters: { password: "name" }, onlyFromRequest: true },
  update_user_info: {
    effect: "acts",
    parameters: { first_name: "text", last_name: "text", street: "text", city: "text" },
  },
};
