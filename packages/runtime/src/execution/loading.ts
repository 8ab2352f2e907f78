import type { ProgramStamp } from "@shio/ledger";
import { ShioModule, type Value } from "@shio/values";
import manifest from "../../package.json" with { type: "json" };
import { Handle } from "../host/handle.ts";
import type { Link, LoadedModule, ProgramImage } from "../image.ts";
import { globals, loadModule } from "../library/globals.ts";
import type { Platform, Settings } from "../platform.ts";
import { Ghost } from "../rehearsal/ghost.ts";
import { kernel } from "./kernel.ts";
import { nextEpoch, type Session, Strand } from "./strand.ts";

export function newSession(image: ProgramImage, platform: Platform): Session {
  const sources = image.modules.map(({ file, text }) => ({ file, text, sha256: platform.crypto.sha256(text) }));
  const entry = sources.at(-1);
  const stamp: ProgramStamp = {
    file: entry?.file ?? "",
    ...(platform.folder === undefined ? undefined : { folder: platform.folder }),
    sha256: entry?.sha256 ?? "",
    shio: manifest.version,
    regulated: image.regulated,
    imports: [
      ...sources.slice(0, -1).map(({ file, sha256 }) => ({ file, kind: "shio" as const, sha256 })),
      ...image.hostFiles.map(({ file, sha256 }) => ({ file, kind: "host" as const, sha256 })),
    ],
  };
  return {
    platform,
    stamp,
    sources,
    journal: [],
    classified: [],
    settleBlocks: [],
    warned: new Set(),
    frozenBelow: null,
  };
}

/** Runs each file's top level in turn. The floor rises before each, which freezes those before it. */
export async function loadModules(
  image: ProgramImage,
  session: Session,
  settings: Settings,
  { entryName, withoutHosts }: { entryName?: string; withoutHosts?: boolean } = {},
): Promise<LoadedModule> {
  const modules = await importOutside(image, withoutHosts);
  const linkFor = (moduleName: string): Link => ({
    global: (name) => (name === "__name__" ? moduleName : (globals.get(name) ?? null)),
    settle: (block) => session.settleBlocks.push(block),
    module: (kind, name) => modules.get(`${kind} ${name}`) ?? null,
  });
  let loaded: LoadedModule = { names: [], main: null };
  for (const { file, body } of image.modules) {
    const link = linkFor((file === image.modules.at(-1)?.file && entryName) || stemOf(file));
    loaded = await new Strand(session, settings, nextEpoch(), true).drive(body(kernel, link));
    const members = loaded.names.flatMap(([name, value]): [string, Value][] =>
      value === undefined ? [] : [[name, value]],
    );
    modules.set(`shio ${file}`, new ShioModule(stemOf(file), new Map(members)));
  }
  session.frozenBelow = nextEpoch();
  return loaded;
}

async function importOutside(image: ProgramImage, withoutHosts = false): Promise<Map<string, Value>> {
  const modules = new Map<string, Value>();
  for (const name of image.standardModules) {
    modules.set(`standard ${name}`, await loadModule(name));
  }
  for (const [specifier, load] of image.hostModules) {
    const name = stemOf(specifier);
    modules.set(`host ${specifier}`, withoutHosts ? new Ghost(name) : new Handle(await load(), name));
  }
  return modules;
}

function stemOf(path: string): string {
  return path.replace(/^\.\//, "").replace(/\.(shio|m?[jt]s)$/, "");
}
