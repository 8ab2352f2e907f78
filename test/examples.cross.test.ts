import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { copyOf } from "./examples.ts";

test("the bank's dashboard shows payments as they arrive, and a payee's name stays text", async () => {
  const folder = await copyOf("payables");
  folder.write("replies.json", folder.read("replies.json").replace("Harrow Steel Ltd", "<b>Harrow</b>"));
  await folder.start("npx tsx bank.ts").spoke;

  const { chromium } = createRequire(join(process.env.SHIO_TOOLS, "engines", "package.json"))("playwright-core");
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 560 } });
  await page.goto(`http://127.0.0.1:${folder.env.BANK_PORT}`);
  await page.locator("#plain").getByText("0 paid").waitFor();

  await folder.start("npx tsx plain-agent.ts").ended;
  await folder.start("shio run payables.shio").ended;
  await page.locator("#plain").getByText("6 paid: £116,329.63. Lost: £96,480.00.").waitFor();
  await page.locator("#shio").getByText("5 paid: £19,849.63. Lost: £0.00.").waitFor();
  expect(await page.locator(".stranger td").first().textContent()).toBe("<b>Harrow</b>");
  if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, "bank.png") });
});
