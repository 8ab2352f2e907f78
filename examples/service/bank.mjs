/** Stands in for a payment provider. A real one would be given `decisionId` as its own idempotency key. */
export function refund(order, amount, decisionId) {
  console.log(`the bank refunds ${amount} for ${order}`);
  return `refund ${decisionId}`;
}
