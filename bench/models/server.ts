// A stand-in for a provider, in a process of its own. It answers after the milliseconds that the path starts with.

import { createServer } from "node:http";

const message = { content: '{"total": 120}' };
const body = JSON.stringify({ model: "m", choices: [{ message, finish_reason: "stop" }] });

const server = createServer((request, response) => {
  const delay = Number(request.url?.split("/")[1]);
  const answer = (): void => void response.writeHead(200, { "content-type": "application/json" }).end(body);
  request.resume().on("end", () => (delay > 0 ? setTimeout(answer, delay) : answer()));
});
server.listen(0, "127.0.0.1", () => process.send?.(server.address()));
process.on("disconnect", () => process.exit());
