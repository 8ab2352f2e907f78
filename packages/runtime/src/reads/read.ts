import type { ReadItem } from "@shio/ledger";
import { buildPrompt, type JsonSchema, type ModelReply, withoutQuote } from "@shio/models";
import { copy, encode, fail, List, Tuple, toPlainJson, typeName, type Value } from "@shio/values";
import type { Strand } from "../execution/strand.ts";
import type { Span } from "../platform.ts";
import { noteClassesOf, noteClassified } from "../records/classes.ts";
import { errorAttributes, replyAttributes } from "../records/spans.ts";
import { absentModel, Ghost } from "../rehearsal/ghost.ts";
import { toSchema } from "../types/schema.ts";
import { spell, type Type } from "../types/type.ts";
import { type ModelValue, noReply, type Question, Replay, toModel } from "./models.ts";
import { follow, Reading } from "./reading.ts";
import { parseReply } from "./reply.ts";
import { Source } from "./source.ts";

/** What the compiler knows of one `read`. */
export interface ReadSite {
  name: string;
  type: Type;
  /** Each source as it is written, which names one that is plain text. */
  sources: readonly string[];
  /** A name and its fields, for each thing that the read sees. */
  seeing: readonly (readonly string[])[];
  schema?: JsonSchema;
}

interface ReadArguments {
  key: Value;
  sources: Value[];
  model: Value;
  seen: Value[];
  ask: string;
}

/** Asks the model. The reading has its value, or its cause, once `answered` resolves. */
export function startRead(
  strand: Strand,
  site: ReadSite,
  given: ReadArguments,
): { reading: Reading; answered: Promise<void> } {
  strand.checkAlive();
  const model = given.model instanceof Ghost ? absentModel() : toModel(given.model);
  const question = toQuestion(site, given, strand.settings.signal);
  const reading = new Reading(site.name, site.type.kind === "declared");
  const item = logRead(strand, site, model, question);
  const refusal =
    withoutAnswer(given.seen) ?? strand.settings.understudy?.reply(strand.agent, question) ?? unpinned(strand, model);
  const span = strand.run?.spans?.beginRead(site.name, model.identity);
  const reply = refusal ?? model.answer(question, strand);
  const answered = complete(strand, site.type, reading, item, reply, model);
  return { reading, answered: span ? endSpan(span, reading, reply, answered) : answered };
}

async function endSpan(
  span: Span,
  reading: Reading,
  reply: ModelReply | Promise<ModelReply>,
  answered: Promise<void>,
): Promise<void> {
  try {
    await answered;
  } catch (thrown) {
    span.end(errorAttributes(thrown));
    throw thrown;
  }
  span.end(replyAttributes((await reply).usage, reading.cause));
}

function toQuestion(
  site: ReadSite,
  { key, ask, seen, ...given }: ReadArguments,
  signal: AbortSignal | undefined,
): Question {
  const sources = given.sources.flatMap((source, index) => toSources(source, site.sources[index] ?? "text"));
  const context = site.seeing.map((path, index): [string, Value] => [path.join("."), seenValue(seen[index], path)]);
  site.schema ??= toSchema(site.type, "asked");
  const prompt = buildPrompt({
    ask,
    sources: sources.filter(({ details }) => !details.image),
    context: context.map(([name, value]) => ({ name, json: toPlainJson(value) })),
    schema: site.schema,
  });
  const images = sources.flatMap(({ details }) => details.image ?? []);
  const schemaName = site.type.kind === "declared" ? site.type.name : site.name;
  return { name: site.name, key, ask, sources, context, prompt, images, schema: site.schema, schemaName, signal };
}

function toSources(value: Value, written: string): Source[] {
  if (value instanceof Source) return [value];
  if (typeof value === "string") return [new Source(written, value)];
  if (value instanceof List || value instanceof Tuple) {
    return value.items.flatMap((item, index) => toSources(item, `${written}[${index}]`));
  }
  return fail("TypeError", `a model reads from a Source or a str, but ${written} is a ${typeName(value)}`);
}

function seenValue(root: Value | undefined, path: readonly string[]): Value {
  if (root instanceof Reading && root.cause !== null) return null;
  const value = follow(root, path);
  return value === undefined ? fail("AttributeError", `there is no ${path.join(".")} to be seen`) : copy(value);
}

/** No text leaves the machine for an unpinned model. */
function unpinned({ session }: Strand, { identity }: ModelValue): ModelReply | undefined {
  if (!session.stamp.regulated || identity.pin !== null) return undefined;
  const how = identity.provider === "ollama" ? 'digest="..." (see "ollama list")' : 'pinned="<dated model id>"';
  return noReply("pin", `a regulated program needs a pinned model: give ${identity.name} ${how}`);
}

/** No model is asked to build on an answer that never came. */
function withoutAnswer(seen: readonly Value[]): ModelReply | undefined {
  for (const earlier of seen) {
    if (earlier instanceof Reading && earlier.cause !== null)
      return noReply(earlier.cause, `it sees '${earlier.name}', which is null`);
  }
  return undefined;
}

/** Reads are logged as they are asked, so the record has them in source order. */
function logRead(strand: Strand, site: ReadSite, model: ModelValue, question: Question): ReadItem | undefined {
  const log = strand.run?.log;
  if (!log) return undefined;
  const { crypto } = strand.session.platform;
  const item: ReadItem = {
    agent: strand.agent,
    name: site.name,
    key: encode(question.key, false),
    type: spell(site.type),
    model: { ...model.identity, served: null },
    sources: question.sources.map((source) => ({ name: encode(source.name, false), sha256: source.sha256(crypto) })),
    prompt: strand.counted(encode(question.prompt, false)),
    raw: null,
    value: null,
    cause: "transport",
    error: null,
    input_tokens: null,
    output_tokens: null,
    latency_ms: 0,
  };
  log.reads.push(item);
  noteClassesOf(site.type, log.classes);
  return item;
}

async function complete(
  strand: Strand,
  type: Type,
  reading: Reading,
  item: ReadItem | undefined,
  pending: ModelReply | Promise<ModelReply>,
  model: ModelValue,
): Promise<void> {
  const { network } = strand.session.platform;
  const started = network.now();
  const reply = await pending;
  const latency = Math.max(0, network.now() - started);
  const parsed = reply.ok ? await parseReply(reply.raw, reply.wrappedIn, type) : reply;
  reading.value = parsed.ok ? parsed.value : null;
  reading.cause = parsed.ok ? null : reply.ok ? "schema" : reply.cause;
  if (!parsed.ok) strand.outages++;
  if (!parsed.ok && !(model instanceof Replay) && !strand.session.agents) {
    const misfit = `${model.identity.name} gave a reply for '${reading.name}' that does not fit ${spell(type)}`;
    warnOnce(strand, reply.ok ? `${misfit}; "shio show" says why` : warningOf(strand, reply.message));
  }
  if (!item) return;
  item.model.served = reply.served === null ? null : reply.served.slice(0, 200).replace(/[^ -~]/g, "?");
  item.raw = strand.counted(encode(reply.raw, false));
  item.value = encode(reading.value, false);
  item.cause = reading.cause;
  item.error = parsed.ok ? null : encode(parsed.message, false);
  item.input_tokens = reply.usage?.inputTokens ?? null;
  item.output_tokens = reply.usage?.outputTokens ?? null;
  item.latency_ms = latency;
  if (reply.ok && reply.wrappedIn !== undefined) item.wrapped_in = reply.wrappedIn;
  noteClassified(strand, { type, dataClass: null }, reading.value, item);
}

/** A provider may quote the prompt, and what that holds is not known when no answer came. */
function warningOf({ run }: Strand, message: string): string {
  return run?.isClassified || run?.log?.classes.size || run?.log?.classified.length ? withoutQuote(message) : message;
}

function warnOnce({ session }: Strand, message: string): void {
  if (session.warned.has(message) || session.warned.size >= 100) return;
  session.warned.add(message);
  session.platform.warn(message);
}
