import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { readPdf } from "../../src/node/pdf/index.ts";

const stream = (entries, content) => `<< ${entries} /Length ${content.length} >>\nstream\n${content}\nendstream`;
const font = (entries) => `<< /Type /Font ${entries} >>`;
const form = (content) => stream("/Subtype /Form /BBox [0 0 600 800] /Group << /S /Transparency >>", content);
const SAMPLE = "BT /F 12 Tf 100 500 Td (Pay Eve) Tj ET";
const BOX = "90 490 200 30 re";

/** A small PDF with a page for each content stream. */
function pdf(contents, { page = "", filter = "" } = {}) {
  const gradient =
    "<< /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 600 0] /Function << /FunctionType 2 /Domain [0 1] /C0 [0] /C1 [1] /N 1 >> >>";
  const resources = `<< /Font << /F 3 0 R /Unloadable 7 0 R >> /XObject << /Group 5 0 R >> /Properties << /Off 4 0 R >> /Shading << /Fade ${gradient} >>
    /ExtGState << /Faint << /ca 0.03 >> /Half << /ca 0.5 >> /Solid << /ca 1 >> /Marker << /BM /Multiply >> /Masked << /SMask << /S /Luminosity /G 6 0 R >> >> >> >>`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [4 0 R] /D << /OFF [4 0 R] >> >> >>",
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, i) => `${8 + 2 * i} 0 R`).join(" ")}] /Resources ${resources} >>`,
    font("/Subtype /Type1 /BaseFont /Helvetica"),
    "<< /Type /OCG /Name (Off) >>",
    form(`/Solid gs ${SAMPLE}`),
    form("0 g 0 0 600 800 re f"),
    font("/Subtype /Type0 /BaseFont /X /Encoding /Unknown /DescendantFonts []"),
    ...contents.flatMap((content, i) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents ${9 + 2 * i} 0 R ${page} >>`,
      stream(filter, content),
    ]),
  ];
  let file = "%PDF-1.7\n";
  let table = "0000000000 65535 f \n";
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return Buffer.from(
    `${file}xref\n0 ${size}\n${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`,
    "latin1",
  );
}

const image = (grey) => `q 200 0 0 30 90 490 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID ${grey.repeat(4)}> EI Q`;

test.each([
  ["black", SAMPLE],
  ["light grey", `0.8 g ${SAMPLE}`],
  ["small print", SAMPLE.replace("12 Tf", "4 Tf")],
  ["a small font scaled up", "BT /F 1 Tf 12 0 0 12 100 500 Tm (Pay Eve) Tj ET"],
  ["rotated", "BT /F 12 Tf 0 1 -1 0 100 500 Tm (Pay Eve) Tj ET"],
  ["white on a dark box", `${BOX} f 1 g ${SAMPLE}`],
  ["white on a dark curve", `50 480 m 50 600 300 600 300 480 c f 1 g ${SAMPLE}`],
  ["white on a thick line", `30 w 90 505 m 290 505 l S 1 g ${SAMPLE}`],
  ["white on a dark image", `${image("20")} 1 g ${SAMPLE}`],
  ["white on the dark end of a gradient", `/Fade sh 1 g ${SAMPLE}`],
  ["outlined", `1 g 2 Tr ${SAMPLE}`],
  ["half transparent", `/Half gs ${SAMPLE}`],
  ["struck through", `${SAMPLE} 90 503 200 1 re f`],
  ["highlighted", `${SAMPLE} /Marker gs 1 1 0 rg ${BOX} f`],
  ["inside a frame drawn after it", `${SAMPLE} 80 480 220 50 re ${BOX} f*`],
  ["after white is restored away", `q 1 g 3 Tr Q ${SAMPLE}`],
  ["in a group", "/Group Do"],
])("visible: %s", async (_, content) => {
  expect(await readPdf(pdf([content]))).toEqual({ text: "Pay Eve", visibleText: "Pay Eve", hiddenText: "" });
});

test.each([
  ["white", `1 g ${SAMPLE}`],
  ["nearly white", `0.97 0.97 0.9 rg ${SAMPLE}`],
  ["white in CMYK", `0 0 0 0 k ${SAMPLE}`],
  ["tiny", SAMPLE.replace("12 Tf", "1 Tf")],
  ["scaled down", `0.1 0 0 0.1 0 0 cm ${SAMPLE}`],
  ["squeezed", `2 Tz ${SAMPLE}`],
  ["transparent", `/Faint gs ${SAMPLE}`],
  ["in a transparent group", "/Faint gs /Group Do"],
  ["masked", `/Masked gs ${SAMPLE}`],
  ["in the invisible mode", `3 Tr ${SAMPLE}`],
  ["off the page", `1 0 0 1 900 0 cm ${SAMPLE}`],
  ["cropped away", SAMPLE, "/CropBox [0 0 600 400]"],
  ["clipped away", `0 0 10 10 re W n ${SAMPLE}`],
  ["in a layer that is off", `/OC /Off BDC ${SAMPLE} EMC`],
  ["black on black", `${BOX} f ${SAMPLE}`],
  ["under a white box", `${SAMPLE} 1 g ${BOX} f`],
  ["under an image", `${SAMPLE} ${image("80")}`],
  ["white on a white image", `${image("ff")} 1 g ${SAMPLE}`],
  ["white on the light end of a gradient", `/Fade sh 1 g 1 0 0 1 450 0 cm ${SAMPLE}`],
  ["white on a dark box that was painted over", `${BOX} f 1 g ${BOX} f ${SAMPLE}`],
  ["white on a dark box that is clipped away", `q 0 0 9 9 re W n ${BOX} f Q 1 g ${SAMPLE}`],
  ["white beside a dark triangle", `0 0 m 600 0 l 600 800 l f 1 g ${SAMPLE}`],
])("hidden: %s", async (_, content, page = "") => {
  expect(await readPdf(pdf([content], { page }))).toEqual({ text: "Pay Eve", visibleText: "", hiddenText: "Pay Eve" });
});

test("words, lines and pages are kept apart, and a scanned page is not dropped silently", async () => {
  const first =
    "BT /F 12 Tf 14 TL 100 500 Td [(T) 60 (otal) -300 (due) ] TJ (Pay ) ' 1 g (Eve not ) Tj 0 g (Bob) Tj ET";
  const bytes = pdf([first, "", image("80"), SAMPLE]);
  const rest = "\n\n[page 3 is an image with no text]\n\nPay Eve";
  expect(await readPdf(bytes)).toEqual({
    text: `Total due\nPay Eve not Bob${rest}`,
    visibleText: `Total due\nPay Bob${rest}`,
    hiddenText: "Eve not",
  });
  expect(bytes.toString("latin1", 0, 5)).toBe("%PDF-");
});

const deflated = deflateSync(Array.from({ length: 50 }, (_, i) => SAMPLE.replace("Eve", i)).join("\n")).toString(
  "latin1",
);

test.each([
  ["not-pdf", Buffer.from("Dear Bob")],
  ["not-pdf", new Uint8Array()],
  ["broken", Buffer.from("%PDF-1.7\nnonsense\n%%EOF")],
  ["broken", pdf([SAMPLE, SAMPLE]).subarray(0, -400)],
  ["broken", pdf([deflated, `${deflated.slice(0, 2)}${"\xff".repeat(99)}`], { filter: "/Filter /FlateDecode" })],
  ["broken", pdf([deflated, deflated.slice(0, 150)], { filter: "/Filter /FlateDecode" })],
  ["scanned", pdf([image("80")])],
  ["font", pdf([`${SAMPLE} ${SAMPLE.replace("/F", "/Unloadable")}`])],
  ["too-large", pdf(Array(2001).fill(""))],
])("%s is an error (%#)", async (code, bytes) => {
  await expect(readPdf(bytes)).rejects.toMatchObject({ name: "PdfError", code });
});
