import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { replay } from "shio";
import { expect, onTestFinished, test } from "vitest";
import { agents, project } from "./project.ts";

const SOURCE = `
    agent limit(name: str):
        rule find[name]:
            return 100
        return find

    agent assess(letter: str, llm, outbox=None):
        read amount[letter]: int by llm:
            How much does {letter} ask for?
        most = limit(letter)
        check small[letter] as TOO_LARGE: amount < most, "{letter} asks for {amount}"
        check tiny after small: outbox.send() if outbox else amount < 10
        when round: amount % 10 == 0
        rule decide:
            if amount == 13:
                raise ValueError(letter)
            return {"to": letter, "amount": amount + 0}
        return decide`;

const LETTER = "Meera Rao";

/** Registers a real SDK, as a host does. Gives its finished spans. */
function startTracing() {
  const exporter = new InMemorySpanExporter();
  const counts = { onStart: () => open++, onEnd: () => open--, forceFlush() {}, shutdown() {} };
  let open = 0;
  trace.setGlobalTracerProvider(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter), counts] }),
  );
  onTestFinished(() => [trace, context].forEach((api) => void api.disable()));
  return () => {
    const spans = exporter.getFinishedSpans();
    expect(open, "every span is ended").toBe(0);
    expect(
      JSON.stringify(spans.map(({ name, attributes, status, events }) => [name, attributes, status, events])),
    ).not.toContain(LETTER);
    exporter.reset();
    const nameOf = (id) => spans.find((span) => span.spanContext().spanId === id)?.name;
    return Object.fromEntries(
      spans.map(({ name, kind, attributes, status, parentSpanContext }) => [
        name,
        {
          ...attributes,
          kind,
          failed: status.code === SpanStatusCode.ERROR,
          parent: nameOf(parentSpanContext?.spanId),
        },
      ]),
    );
  };
}

test("a run, its reads, checks, rules and nested agents are spans within the host's own", async () => {
  const place = project({ "main.shio": SOURCE });
  place.sign();
  const { assess } = await place.load();
  const finished = startTracing();
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const ask = () => assess.decide({ letter: LETTER, llm: replay(() => "555") }, { idempotencyKey: LETTER });
  const { record } = await trace.getTracer("host").startActiveSpan("POST", (span) => ask().finally(() => span.end()));
  const within = { parent: "invoke_agent assess", failed: false };
  expect(finished()).toMatchObject({
    "invoke_agent assess": {
      parent: "POST",
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": "assess",
      "shio.decision.id": record.id,
      "shio.decision.status": "decided",
      "shio.decision.repeat": false,
    },
    "chat replay": { ...within, kind: SpanKind.CLIENT, "gen_ai.provider.name": "replay", "shio.read.name": "amount" },
    "invoke_agent limit": within,
    "rule find": { parent: "invoke_agent limit" },
    "check small": { ...within, "shio.check.result": "failed", "shio.check.code": "TOO_LARGE" },
    "check tiny": { ...within, "shio.check.result": "skipped" },
    "when round": { ...within, "shio.check.result": "false" },
    "rule decide": within,
  });
  await ask();
  expect(Object.values(finished())).toMatchObject([{ "shio.decision.id": record.id, "shio.decision.repeat": true }]);
});

test("a failure gives its type and never its words, also for a host with no context manager", async () => {
  const { assess } = await agents(SOURCE);
  const finished = startTracing();
  const failing = async (reply, outbox) => {
    await expect(assess({ letter: LETTER, llm: replay(() => reply), outbox })).rejects.toThrow();
    return finished();
  };
  const raised = (type) => ({ failed: true, "error.type": type });
  expect(await failing("13")).toMatchObject({
    "invoke_agent assess": raised("ValueError"),
    "rule decide": raised("ValueError"),
  });
  expect(await failing(LETTER)).toMatchObject({
    "invoke_agent assess": raised("Undecided"),
    "chat replay": { ...raised("schema"), parent: "invoke_agent assess" },
    "check small": { "shio.check.result": "undetermined" },
  });
  expect(await failing("5", { send() {} })).toMatchObject({
    "invoke_agent assess": raised("BoundaryError"),
    "check tiny": { failed: true },
  });
});
