export interface Transfer {
  payer: string;
  payee: string;
  account: string;
  amount: string;
  reference: string;
}

export const PORT = Number(process.env.BANK_PORT ?? 8077);

export async function wasPaid(payer: string, reference: string): Promise<boolean> {
  const transfers: Transfer[] = await request();
  return transfers.some((transfer) => transfer.payer === payer && transfer.reference === reference);
}

/** The bank makes one transfer for each key, however often it is asked. */
export function transfer(details: Transfer, idempotencyKey: string): Promise<Transfer> {
  const headers = { "content-type": "application/json", "idempotency-key": idempotencyKey };
  return request({ method: "POST", headers, body: JSON.stringify(details) });
}

async function request<Answer>(options?: RequestInit): Promise<Answer> {
  const response = await fetch(`http://127.0.0.1:${PORT}/transfers`, options).catch((cause) => {
    throw new Error(`no bank answers on port ${PORT}; start it with 'npx tsx bank.ts'`, { cause });
  });
  if (!response.ok) throw new Error(`the bank refused: ${await response.text()}`);
  return (await response.json()) as Answer;
}
