import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";

const run = promisify(execFile);
const tools = process.env.SHIO_TOOLS ?? join(homedir(), ".cache/shio-tools");
const program = (name) => join(tools, name, "bin", name);

export const MODEL = "smollm2";
const CHAT_TEMPLATE =
  "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n";

/** Installs Ollama, llama.cpp and SmolLM2 if need be, and serves the model through both on loopback. */
export async function startLocalModels() {
  await run("bash", [new URL("./install-local-models.sh", import.meta.url).pathname, tools], { maxBuffer: 2 ** 26 });
  const folder = mkdtempSync(join(tmpdir(), "shio-models-"));
  const children = [];
  const stop = async () => {
    await Promise.all(children.map((child) => child.kill() && once(child, "exit")));
    rmSync(folder, { recursive: true });
  };
  const serve = async (name, args, env, health) => {
    children.push(spawn(program(name), args, { env, stdio: "ignore" }));
    await vi.waitUntil(
      () =>
        fetch(health).then(
          ({ ok }) => ok,
          () => false,
        ),
      { timeout: 120_000, interval: 200 },
    );
  };
  try {
    const host = `127.0.0.1:${await freePort()}`;
    const env = {
      ...process.env,
      HOME: folder,
      OLLAMA_HOST: host,
      OLLAMA_MODELS: join(folder, "store"),
      OLLAMA_NO_CLOUD: "1",
    };
    await serve("ollama", ["serve"], env, `http://${host}/api/version`);
    const { digest, weights } = await importModel(folder, env);
    const port = await freePort();
    const args = [
      "--model",
      weights,
      "--host",
      "127.0.0.1",
      "--port",
      `${port}`,
      "--ctx-size",
      "2048",
      "--parallel",
      "1",
      "--threads",
      "1",
      "--chat-template",
      "chatml",
      "--offline",
    ];
    await serve("llama-server", args, env, `http://127.0.0.1:${port}/health`);
    return { host, digest, baseUrl: `http://127.0.0.1:${port}/v1`, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Ollama converts the weights to a GGUF file, which llama.cpp can serve too. */
async function importModel(folder, env) {
  const modelfile = join(folder, "Modelfile");
  writeFileSync(
    modelfile,
    `FROM ${join(tools, "smollm2")}\nTEMPLATE """${CHAT_TEMPLATE}"""\nPARAMETER stop <|im_end|>\nPARAMETER num_predict 200\nPARAMETER num_thread 1\n`,
  );
  await run(program("ollama"), ["create", MODEL, "-f", modelfile], { env });
  const { models } = await (await fetch(`http://${env.OLLAMA_HOST}/api/tags`)).json();
  const manifest = join(env.OLLAMA_MODELS, "manifests/registry.ollama.ai/library", MODEL, "latest");
  const layer = JSON.parse(readFileSync(manifest, "utf8")).layers.find(({ mediaType }) => mediaType.endsWith(".model"));
  return { digest: models[0].digest, weights: join(env.OLLAMA_MODELS, "blobs", layer.digest.replace(":", "-")) };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
