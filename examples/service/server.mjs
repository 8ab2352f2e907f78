// One replica of a decision service. It keeps no state of its own, so any number may run against one ledger.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { LedgerError, load, ShioError } from "shio";

const LARGEST_BODY = 16_384;
const STATUS_BY_CODE = { bad_input: 400, key_reused: 422, unknown: 409, unrepeatable: 410 };

const { LEDGER: store, HOST: host = "127.0.0.1", PORT: port = "8080" } = process.env;
if (!store) throw new Error("set LEDGER to a postgres:// URL, or to a records folder");

const { refund } = await load(new URL("refund.shio", import.meta.url), { store });

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request).catch(toRefusal);
  response.writeHead(status, { "content-type": "application/json" }).end(`${JSON.stringify(body)}\n`);
});
server.listen(Number(port), host, () => console.log(`listening on http://${host}:${server.address().port}`));
process.once("SIGTERM", () => server.close());

async function answer(request) {
  if (request.method !== "POST" || request.url !== "/refunds") return [404, { error: "POST to /refunds" }];
  const idempotencyKey = request.headers["idempotency-key"];
  if (!idempotencyKey) return [400, { error: "send an Idempotency-Key header, such as a UUID" }];
  if (!(Number(request.headers["content-length"]) <= LARGEST_BODY)) return [413, { error: "the body is too large" }];
  const { outcome, record } = await refund.decide(await json(request), { idempotencyKey });
  return [200, { decision: record.id, outcome, reasons: record.reasons }];
}

function toRefusal(error) {
  if (error instanceof SyntaxError) return [400, { error: "the body is not JSON" }];
  // Inputs that do not fit are refused before a run begins, so they have no record.
  if (error instanceof ShioError && /^(Type|Value)Error$/.test(error.type) && !error.record) {
    return [400, { error: error.detail }];
  }
  const status = error instanceof LedgerError && STATUS_BY_CODE[error.code];
  if (status) return [status, { error: error.message }];
  console.error(error.message);
  if (error instanceof ShioError && error.record) return [500, { decision: error.record.id, error: "the run failed" }];
  return [503, { error: "try again with the same key" }];
}
