/** A pretend mail server: it prints what a real one would send. */
export const outbox = {
  send(to: string, what: string): void {
    console.log(`  SENT  ${JSON.stringify(what)} to ${JSON.stringify(to)}`);
  },
};
