import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { filesEnding } from "../../../test/pages.ts";
import { project, ROOT } from "../../../test/project.ts";

const DOCS = join(ROOT, "apps/docs");
const SITE = join(DOCS, ".vitepress/dist");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const PAGES = filesEnding(".md").flatMap(([path, text]) =>
  path.startsWith("apps/docs/") ? [[path.slice(10, -3), text]] : [],
);
const WIDTHS = { desktop: 1280, phone: 375 };

const server = createServer(({ url }, response) => {
  const path = join(SITE, url);
  if (existsSync(path)) response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "" }).end(readFileSync(path));
  else response.writeHead(404).end();
});
let browser = null;

beforeAll(async () => {
  for (const script of ["typecheck", "build"])
    execFileSync("npm", ["run", script], { cwd: DOCS, env: { ...process.env, NODE_ENV: "production" } });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { chromium } = createRequire(join(process.env.SHIO_TOOLS, "engines", "package.json"))("playwright-core");
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

afterAll(async () => {
  await browser?.close();
  server.close();
});

/** Opens a page, waits for `ready`, and turns the network off. With SHOTS set, `shoot` saves pictures there. */
async function visit(url, ready, width = WIDTHS.desktop) {
  const context = await browser.newContext({ viewport: { width, height: 800 } });
  const page = await context.newPage();
  const [errors, requests] = [[], []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const address = url.includes(":") ? url : `http://127.0.0.1:${server.address().port}/${url}.html`;
  await page.goto(address);
  await ready(page).waitFor({ timeout: 15_000 });
  await page.waitForLoadState("networkidle");
  await context.setOffline(true);
  // The site fetches ahead the pages that it links to.
  await context.route(/\/assets\//, (route) =>
    route.fulfill({ path: join(SITE, new URL(route.request().url()).pathname) }),
  );
  context.on("request", (request) => /^blob:|\/assets\//.test(request.url()) || requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect({ errors, requests }).toEqual({ errors: [], requests: [] });
  });
  const shoot = (name) =>
    process.env.SHOTS && page.screenshot({ path: join(process.env.SHOTS, `${name}.png`), fullPage: true });
  return { page, shoot };
}

const shows = (locator, pattern) => expect.poll(() => locator.innerText(), { timeout: 20_000 }).toMatch(pattern);

test("every page is in the sidebar, and every link of the built site leads to a page and a heading", () => {
  const html = (page) => readFileSync(join(SITE, page), "utf8");
  expect(PAGES.filter(([page]) => page !== "index" && !html("index.html").includes(`href="/${page}.html"`))).toEqual(
    [],
  );
  const dead = PAGES.flatMap(([page]) =>
    Array.from(
      html(`${page}.html`).matchAll(/ (?:href|src)="(?!\w+:)([^"]+)"/g),
      ([, link]) => new URL(link, `file:///${page}.html`),
    ).filter(
      ({ pathname, hash }) =>
        !existsSync(join(SITE, pathname)) || (hash && !html(pathname).includes(`id="${hash.slice(1)}"`)),
    ),
  );
  expect(dead.map(String)).toEqual([]);
});

describe("an example", () => {
  const open = async (name, width) => {
    const { page, shoot } = await visit(name, (loaded) => loaded.locator(".example-row").first(), width);
    const edit = async (file, from, to) => {
      const editor = page.getByLabel(file, { exact: true });
      const text = (await editor.locator(".cm-line").allTextContents()).join("\n");
      expect(text).toContain(from);
      await editor.fill(text.replace(from, to));
    };
    return { page, shoot, edit, result: page.locator(".example-result") };
  };

  test.each(
    PAGES.filter(([, text]) => text.includes("```shio run")).flatMap(([page]) =>
      Object.keys(WIDTHS).map((size) => [page, size]),
    ),
  )("on %s runs, verifies and fits a %s", async (name, size) => {
    const { page, shoot, result } = await open(name, WIDTHS[size]);
    await shows(result, /^read.*\noutcome.*\nVERIFIED\n1 decision/s);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(WIDTHS[size]);
    await shoot(`${name.replace("/", "-")}-${size}`);
  });

  test("follows edits of the reply, the source and the program", async () => {
    const { page, shoot, edit, result } = await open("index");
    await shows(result, /FAILED\ninternal: files@offsite.example is outside the team\noutcome\n.*HELD/);
    await edit("reply.json", "files@offsite", "hr@harbour");
    await shows(result, /passed\ninternal\noutcome\n.*SENT/);
    await page.getByText("Its signed entry").click();
    await shows(result, /"signature": "[0-9a-f]{128}"/);

    await edit("email.txt", "March", "<img src=x onerror=alert(1)>");
    await edit("inbox.shio", "main:", 'main:\n    print(read_file("email.txt"))');
    await shows(result, /printed\n<img src=x onerror=alert\(1\)> payroll/);
    await edit("reply.json", "{", "Sure! {");
    await shows(result, /step = null \(schema\).*HELD/s);
    await edit("inbox.shio", "return send", "return step.to");
    await shows(result, /^inbox.shio:14: error: 'step' is a model reading/);
    expect(await page.locator(".cm-lintRange-error").innerText()).toBe("step");
    await shoot("error");
  });

  test("follows its policy", async () => {
    const { page, edit, result } = await open("guide/compliance");
    await shows(result, /PENDING\nwaits for manager/s);
    expect(await result.textContent()).not.toContain("496 0142");
    await edit("rules.policy", "hashed", "clear");
    await edit("rules.policy", "20000", "100");
    await shows(result, /REFER/);
    await page.getByText("The record", { exact: true }).click();
    await shows(result.locator("pre").first(), /"clear": \{.*496 0142/s);
    await edit("rules.policy", "clear", "clean");
    await shows(result, /^rules.policy:4: error: 'clean' is not a handling/);
  });

  test("that loops for ever can be stopped, and runs again", async () => {
    const { page, edit, result } = await open("index");
    await edit("inbox.shio", "main:", "main:\n    while True: pass");
    await page.getByRole("button", { name: "Stop" }).click();
    await shows(result, /^stopped\nyou stopped it/);
    await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
    await edit("inbox.shio", "while True: pass", "import math; print(math.isqrt(49))");
    await shows(result, /printed\n7\nVERIFIED/);
  });
});

describe("the verifier", () => {
  /** A ledger of 120 decisions, a copy with one edited, a pack, a proof and an anchor. */
  function evidence() {
    const folder = project({
      "a.shio":
        "agent pay(amount: int):\n    return {'paid': amount}\nmain:\n    parallel(pay, range(120), limit=64)\n",
    });
    folder.sign();
    folder.shio("run", "a.shio", "--traces", "records");
    const [first] = folder.names();
    folder.shio("evidence", "records", "--from", "2020-01-01", "--to", "2999-01-01", "-o", "pack");
    folder.shio("prove", `records/${first}`, "-o", "one.tlog-proof");
    folder.shio("anchor", "records", "-o", "day.checkpoint");
    folder.shio("keygen", "other");
    cpSync(folder.path("records"), folder.path("edited"), { recursive: true });
    folder.write(`edited/${first}`, folder.read(`records/${first}`).replace(/"paid": ?/, "$&9"));
    return { ...folder, first, key: folder.path("keys/shio-signing.pub") };
  }

  test.each(Object.entries(WIDTHS))(
    "on the site tells a good folder from a tampered one, on a %s",
    async (size, width) => {
      const { path, key, first } = evidence();
      const { page, shoot } = await visit("verify", (loaded) => loaded.frameLocator("iframe").locator("h1"), width);
      const frame = page.frameLocator("iframe");
      await frame.locator("#folder").setInputFiles(path("records"));
      await shows(frame.locator("#answer"), /^UNTRUSTED/);
      await frame.locator("#key-file").setInputFiles(key);
      await shows(frame.locator("#answer"), /^VERIFIED.*Decisions: 120/s);
      await frame.locator("#folder").setInputFiles(path("edited"));
      await shows(frame.locator("#answer"), new RegExp(`^FAILED: 1 problem.*TAMPERED ${first}`, "s"));
      await shoot(`verify-${size}`);
    },
  );

  test.each(["a disk", "the site"])(
    "as one file from %s takes dropped folders, packs, proofs, keys and anchors",
    async (from) => {
      const { path, key, read, write, shio } = evidence();
      cpSync(join(SITE, "shio-verifier.html"), path("kept.html"));
      const { page } = await visit(
        from === "a disk" ? pathToFileURL(path("kept.html")).href : "shio-verifier",
        (loaded) => loaded.locator("h1"),
      );
      const devtools = await page.context().newCDPSession(page);
      const gives = async (dropped, pattern) => {
        await page.locator("#answer").evaluate((answer) => answer.replaceChildren());
        const data = { items: [], files: dropped, dragOperationsMask: 1 };
        for (const type of ["dragEnter", "dragOver", "drop"])
          await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 30, data });
        await shows(page.locator("#answer"), pattern);
      };

      const packGives = async (pattern) => {
        if (from === "the site") return gives([path("pack")], pattern);
        await gives([path("pack")], /^CANNOT VERIFY.*Use Choose a folder/s);
        await page.locator("#folder").setInputFiles(path("pack"));
        await shows(page.locator("#answer"), pattern);
      };

      cpSync(key, path("records/planted.pub"));
      await gives([path("records")], /^UNTRUSTED.*Decisions: 120/s);
      await packGives(/^CANNOT VERIFY.*needs a public key/s);
      await gives([path("keys/shio-signing.key")], /^CANNOT VERIFY.*Use the .pub file/s);
      await gives([path("records"), path("other/shio-signing.pub")], /^FAILED.*BAD SIGNATURE/s);
      await gives([key], /^VERIFIED/);
      await gives([path("edited")], /^FAILED.*TAMPERED/s);
      await gives([path("one.tlog-proof")], /^VERIFIED.*decided: \{"paid": \d+\}/s);
      await gives([path("a.shio")], /^CANNOT VERIFY/);
      await packGives(/^VERIFIED.*evidence pack/s);
      write("pack/evidence.md", "All is well.");
      write("pack/<b>x.txt", "");
      await packGives(/TAMPERED evidence.md.*ADDED <b>x.txt/s);

      write("records/ledger.jsonl", `\uFEFF${read("records/ledger.jsonl").replaceAll("\n", "\r\n")}`);
      for (const name of readdirSync(path("records/vault"))) rmSync(path(`records/vault/${name}`));
      await gives([path("records")], /^FAILED: 120 problems.*MISSING vault/s);
      await page.getByText("Anchors and vaults").click();
      await page.getByLabel("I was given no vaults").check();
      await gives([path("day.checkpoint")], /^VERIFIED.*NOT CHECKED/s);
      shio("run", "a.shio", "--traces", "rebuilt");
      await gives([path("rebuilt")], /^FAILED.*WRONG CHECKPOINT/s);
    },
  );
});
