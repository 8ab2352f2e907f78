import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { SHIO } from "./project.ts";
import { APPROVERS, HOSTILE, quarter } from "./quarter.ts";

async function serve(folder, actor) {
  const child = spawn(process.execPath, [SHIO, "console", "records", "--as", actor], {
    cwd: folder.folder,
    env: folder.env,
  });
  onTestFinished(() => void child.kill());
  const [printed] = await once(child.stdout, "data");
  return new URL(printed.toString().split("\n")[0]);
}

/** A page that notes every error and every request. With SHOTS set, `shoot` saves pictures there. */
async function browse() {
  const { chromium } = createRequire(join(process.env.SHIO_TOOLS, "engines", "package.json"))("playwright-core");
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1040, height: 700 } });
  const seen = { errors: [], origins: new Set() };
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("request", (each) => seen.origins.add(new URL(each.url()).origin));
  const shoot = (name) =>
    process.env.SHOTS && page.screenshot({ path: join(process.env.SHOTS, `${name}.png`), fullPage: true });
  return { page, seen, shoot };
}

test("the console shows the state, finds a decision and approves one, with hostile text in every field", async () => {
  const folder = await quarter({ faulty: true, note: HOSTILE });
  const [{ page, seen, shoot }, url] = [await browse(), await serve(folder, process.env.SHOTS ? "e-202" : HOSTILE)];
  await page.goto(url.href);
  await page.getByText("VERIFIED").waitFor();
  expect(await page.locator("li").count()).toBe(4);
  await page.locator("canvas").waitFor();
  await shoot("overview");

  await page.getByRole("link", { name: "Decisions" }).click();
  await page.getByLabel("Search").fill("weigh 2026-12-28");
  await expect.poll(() => page.locator("tbody tr").count()).toBe(12);
  await page.locator("tr", { hasText: "REFER" }).first().getByRole("link").click();
  await page.getByText("NOT_ON_SLIP").waitFor();
  expect(await page.locator("main").innerText()).not.toContain("Kavya");
  await page.getByRole("button", { name: "Show vault contents" }).click();
  await page.getByText(`the slip does not say 99 g: ${HOSTILE}`).waitFor();

  await page.getByRole("link", { name: "Sign-off queue" }).click();
  await page.locator("tr", { hasText: "PENDING" }).getByRole("link").click();
  await page.getByLabel("Meaning").fill(HOSTILE);
  expect(await page.getByRole("button", { name: "Approve" }).isDisabled()).toBe(true);
  await page.getByRole("button", { name: "Show vault contents" }).click();
  await page.getByRole("button", { name: "Hide vault contents" }).waitFor();
  await shoot("story");
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByText(`as controller on 2027-01-31: ${HOSTILE}`).waitFor();

  expect([await page.locator("img").count(), await page.title(), seen.errors, [...seen.origins]]).toEqual([
    0,
    "Shio console",
    [],
    [url.origin],
  ]);
  expect(folder.verify().stdout).toMatch(/UNSETTLED.*VERIFIED/s);
});

test("the console refuses what the command refuses, and anyone without its token, host and origin", async () => {
  const folder = await quarter({ faulty: true, days: 2 });
  const url = await serve(folder, "Branch");
  const authorization = `Bearer ${url.searchParams.get("token")}`;
  const send = async (path, headers, body) => {
    const sent = request(new URL(path, url), { method: body ? "POST" : "GET", headers }).end(
      body && JSON.stringify(body),
    );
    const [response] = await once(sent, "response");
    return [response.statusCode, Buffer.concat(await response.toArray()).toString()];
  };
  for (const path of ["/", "/?token=wrong", "/api/queue", `/api/queue${url.search}`])
    expect((await send(path, {}))[0]).toBe(401);
  for (const header of [{ host: "other.example" }, { origin: "http://other.example" }, { origin: "null" }]) {
    expect((await send("/api/queue", { authorization, ...header }))[0]).toBe(403);
  }
  const [{ id }] = JSON.parse((await send("/api/queue", { authorization }))[1]).rows;
  const signoff = { id, role: "controller", meaning: "ok", reject: false, by: "someone else" };
  expect(await send("/api/signoff", { authorization }, signoff)).toEqual([
    409,
    expect.stringContaining("maker-checker"),
  ]);
});

test("the console gives the verdict of shio verify on a sign-off by someone who is not listed", async () => {
  const folder = await quarter({ faulty: true, days: 2 });
  const [{ file }] = JSON.parse(folder.shio("signoff", "records", "--json").stdout).pending;
  folder.shio("signoff", `records/${file}`, "--as", "Ravi", "--role", "controller", "--meaning", "ok");
  folder.write("policies/staff.policy", APPROVERS);
  folder.env.SHIO_POLICIES = "policies";
  expect(folder.verify().stdout).toContain("NOT ALLOWED");
  const url = await serve(folder, "e-1");
  const headers = { authorization: `Bearer ${url.searchParams.get("token")}` };
  expect(await (await fetch(new URL("/api/overview", url), { headers })).json()).toMatchObject({ verdict: "FAILED" });
});

test("the map and the report are pages that load nothing, and fit their width", async () => {
  const folder = await quarter({ faulty: true, note: HOSTILE });
  folder.shio("evidence", "records", "--from", "2026-11-02", "--to", "2027-01-31", "-o", "pack");
  folder.shio("explain", "main.shio", "-o", "map.html");
  const { page, seen, shoot } = await browse();
  for (const [name, path] of [
    ["report", "pack/evidence.html"],
    ["map", "map.html"],
  ]) {
    await page.goto(pathToFileURL(folder.path(path)).href);
    expect(await page.locator("svg").count()).toBeGreaterThan(0);
    expect(
      await page.evaluate(
        "document.documentElement.scrollWidth <= innerWidth && !document.querySelector('img, script')",
      ),
    ).toBe(true);
    await shoot(name);
  }
  expect([...seen.origins]).toEqual(["null"]);
});
