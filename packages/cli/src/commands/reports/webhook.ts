import { createHmac, randomUUID } from "node:crypto";
import { UsageError } from "../../command.ts";

/** Gives a function that posts a body, and throws unless it is accepted. The URL is a secret, so only its host is ever shown. */
export function toWebhook(
  address: string,
  secret: string | undefined,
  seconds: number,
): (body: string) => Promise<void> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username)
    throw new UsageError("--webhook takes an http or https URL, with no user name in it");
  if (secret && !/^whsec_[A-Za-z0-9+/]{32,}={0,2}$/.test(secret))
    throw new UsageError("SHIO_WEBHOOK_SECRET must be whsec_ and at least 24 bytes in base64");
  return async (body) => {
    const headers = { "content-type": "application/json", ...(secret ? signed(body, secret) : {}) };
    const request = {
      method: "POST",
      body,
      headers,
      redirect: "manual",
      signal: AbortSignal.timeout(Math.ceil(seconds * 1000)),
    } as const;
    const response = await fetch(url, request).catch((error: Error) => {
      throw new UsageError(
        `the webhook at ${url.host} ${error.name === "TimeoutError" ? `did not answer within ${seconds} s` : "cannot be reached"}`,
      );
    });
    await response.body?.cancel();
    if (!response.ok) throw new UsageError(`the webhook at ${url.host} answered ${response.status}`);
  };
}

/** As Standard Webhooks has it. */
function signed(body: string, secret: string): Record<string, string> {
  const [id, timestamp] = [`msg_${randomUUID()}`, String(Math.floor(Date.now() / 1000))];
  const signature = createHmac("sha256", Buffer.from(secret.slice("whsec_".length), "base64"))
    .update(`${id}.${timestamp}.${body}`)
    .digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}
