// Each package as a stranger gets it: built, packed, and installed with nothing but what it declares.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publint } from "publint";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

const folderOf = (name) => join(ROOT, "packages", name);
const manifestOf = (name) => JSON.parse(readFileSync(join(folderOf(name), "package.json"), "utf8"));
const tarballs = mkdtempSync(join(tmpdir(), "shio-tarballs-"));
const tarballOf = (name) => join(tarballs, `shio-${name}-${manifestOf(name).version}.tgz`);
const npm = (cwd, ...args) => execFileSync("npm", [...args, "--no-audit", "--no-fund"], { cwd, stdio: "pipe" });

function withItsOwn(name) {
  const own = Object.keys(manifestOf(name).dependencies ?? {}).filter((each) => each.startsWith("@shio/"));
  return new Set([name, ...own.flatMap((each) => [...withItsOwn(each.slice("@shio/".length))])]);
}

function importsOf(name) {
  const files = readdirSync(join(folderOf(name), "src"), { recursive: true }).filter((file) =>
    /(?<!generated\/.*)\.ts$/.test(file),
  );
  const texts = files.map((file) => readFileSync(join(folderOf(name), "src", file), "utf8"));
  const found = texts.flatMap((text) => [
    ...text.matchAll(/(?:^(?:import|export|\}) .*?from |\bimport\(|\brequire\()"((?:@[\w-]+\/)?[\w:-]+)[^"]*"/gm),
  ]);
  return [...new Set(found.map(([, specifier]) => specifier))].filter((specifier) => !isBuiltin(specifier)).sort();
}

beforeAll(() => {
  npm(ROOT, "run", "build");
  npm(ROOT, "pack", "--workspaces", "--pack-destination", tarballs);
});
afterAll(() => rmSync(tarballs, { recursive: true }));

describe.each(readdirSync(join(ROOT, "packages")))("@shio/%s", (name) => {
  const { dependencies, peerDependencies, devDependencies = {}, exports } = manifestOf(name);

  test("declares what it imports, and no more", () => {
    // The build bundles what is a development dependency.
    expect(importsOf(name).filter((each) => !(each in devDependencies))).toEqual(
      Object.keys({ ...dependencies, ...peerDependencies }).sort(),
    );
  });

  test("passes publint", async () => {
    const tarball = new Uint8Array(readFileSync(tarballOf(name))).buffer;
    expect((await publint({ pack: { tarball }, level: "warning" })).messages).toEqual([]);
  });

  test("loads when it is installed alone", () => {
    const { folder } = project({ "package.json": "{}" });
    npm(folder, "install", "--prefer-offline", ...[...withItsOwn(name)].map(tarballOf));
    for (const entry of Object.keys(exports).filter((each) => typeof exports[each] === "object")) {
      const script = `console.log(Object.keys(await import("${join(`@shio/${name}`, entry)}")).length)`;
      expect(
        Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: folder })),
      ).toBeGreaterThan(0);
    }
  });
});
