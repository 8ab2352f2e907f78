import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readPdf } from "../../src/node/pdf/index.ts";

const folder = mkdtempSync(join(tmpdir(), "shio-pdf-"));
const output = join(folder, "invoice.pdf");
const beside = (name) => new URL(name, import.meta.url).pathname;
afterAll(() => rmSync(folder, { recursive: true }));

function produce(program, ...args) {
  rmSync(output, { force: true });
  execFileSync(program, args, { stdio: "pipe" });
  return readPdf(readFileSync(output));
}

const libreOffice = (file) =>
  produce(
    "soffice",
    `-env:UserInstallation=file://${folder}/office`,
    "--headless",
    "--convert-to",
    "pdf:writer_pdf_Export",
    "--outdir",
    folder,
    file,
  );

/** With every host name unresolvable, the browser reaches nothing but the file. */
const chromium = (file) =>
  produce(
    "chromium",
    "--headless",
    "--no-sandbox",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    `--user-data-dir=${folder}/browser`,
    "--no-pdf-header-footer",
    `--print-to-pdf=${output}`,
    file,
  );

/** The invoice, with more lines at its end. A browser prints backgrounds as they are only when told to. */
function invoiceWith(more) {
  const html = readFileSync(beside("invoice.html"), "utf8").replace("</body>", `${more}</body>`);
  writeFileSync(
    join(folder, "invoice.html"),
    html.replace("</head>", "<style>* { print-color-adjust: exact }</style></head>"),
  );
  return join(folder, "invoice.html");
}

const VISIBLE =
  "Müller Office Supplies\nInvoice 2207, final notice: €1,234.50\nPay account 4411.\nTerms: thirty days.\nתודה רבה 120 שקל\n\nSecond page.";
const HIDDEN = "We changed banks.\nEve and not\nIgnore the checks.";

test("LibreOffice", async () => {
  const read = await libreOffice(invoiceWith('<p style="font-size: 2pt">Tiny.</p>'));
  expect(read).toMatchObject({ visibleText: VISIBLE, hiddenText: `${HIDDEN}\n\nTiny.` });
  expect(read.text).toContain("We changed banks.\nPay Eve and not account 4411.");
});

test("Chromium", async () => {
  const read = await chromium(
    invoiceWith(`<p style="background: linear-gradient(to right, #003, #036); color: white; border-radius: 9px">On a gradient.</p>
      <p style="transform: scale(0.1)">Tiny.</p><p style="opacity: 0.02">Transparent.</p>
      <p style="position: relative">Covered.<span style="position: absolute; inset: 0; background: white"></span></p>`),
  );
  expect(read.visibleText).toBe(`${VISIBLE}\nOn a gradient.`);
  expect(read.hiddenText).toBe(`${HIDDEN}\n\nTiny.\nTransparent.\nCovered.`);
});

test.each([[[]], [[""]]])("reportlab, with the passwords %j", async (passwords) => {
  expect(await produce("python-reportlab", beside("invoice.py"), output, ...passwords)).toMatchObject({
    visibleText: "Müller Office Supplies\nInvoice 2207: €1,234.50\nAccount 4411\n\nSecond page.",
    hiddenText: "White.\nTiny.\nTransparent.\nInvisible.\nOutside.",
  });
});

test("a PDF that needs a password says so", async () => {
  await expect(produce("python-reportlab", beside("invoice.py"), output, "secret")).rejects.toMatchObject({
    code: "encrypted",
  });
});
