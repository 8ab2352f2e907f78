import { anthropic, type Model, ModelError, type Network, ollama, openaiCompat } from "@shio/models";
import { Fn, fail, isCallable, type Keywords, toHost, toReal, toText, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import { BackEnd, Replay } from "../reads/models.ts";

export const modelNames: Record<string, Value> = {
  ollama: new Fn("ollama", "name, **options", (name: Value, options: Keywords) =>
    backEnd((network) => ollama(network, toText(name, "a model's name"), toOptions(options))),
  ),
  openai_compat: new Fn("openai_compat", "model, base_url, **options", (name: Value, url: Value, options: Keywords) =>
    backEnd((network) =>
      openaiCompat(network, toText(name, "a model's name"), toText(url, "base_url"), toOptions(options)),
    ),
  ),
  anthropic: new Fn("anthropic", "model, **options", (name: Value, options: Keywords) =>
    backEnd((network) => anthropic(network, toText(name, "a model's name"), toOptions(options))),
  ),
  replay: new Fn("replay", "fn", (respond: Value) =>
    isCallable(respond)
      ? new Replay(respond)
      : fail("TypeError", "replay() takes a function from a request to its reply"),
  ),
};

function backEnd(make: (network: Network) => Model): Value {
  try {
    return new BackEnd(make(currentStrand().session.platform.network));
  } catch (thrown) {
    if (thrown instanceof ModelError) fail("ValueError", thrown.message);
    throw thrown;
  }
}

/** A program writes `key_env=`, and `timeout=` in seconds. The back end checks the names and the values. */
function toOptions(options: Keywords): object {
  const entries = Array.from(options, ([name, value]) =>
    name === "timeout" && value !== null
      ? ["timeoutMs", toReal(value) * 1000]
      : [name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()), toHost(value)],
  );
  return Object.fromEntries(entries);
}
