import { scenesOf } from "./document.ts";
import { PdfError } from "./error.ts";
import { toText } from "./layout.ts";
import type { Scene } from "./scene.ts";
import { visibleGlyphs } from "./visibility.ts";

export { PdfError } from "./error.ts";

export interface PdfText {
  /** All of the text. */
  text: string;
  /** What a person who opens the file can read. */
  visibleText: string;
  /** The rest: tiny, off the page, covered, or too close in colour to what is behind it. */
  hiddenText: string;
}

const MOST_BYTES = 100 * 2 ** 20;
/** Viewers allow this much before the header. */
const SLACK_BYTES = 1024;

/** Reads a PDF's text, with a blank line between pages. Throws a `PdfError` for a scanned, encrypted or broken file. */
export async function readPdf(bytes: Uint8Array): Promise<PdfText> {
  checkFrame(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const pages: PdfText[] = [];
  let hasText = false;
  try {
    for await (const scene of scenesOf(bytes)) {
      pages.push(readPage(scene, pages.length + 1));
      hasText ||= scene.glyphs.length > 0;
    }
  } catch (cause) {
    if (cause instanceof PdfError) throw cause;
    throw new PdfError(cause instanceof Error && cause.name === "PasswordException" ? "encrypted" : "broken", {
      cause,
    });
  }
  if (!hasText) throw new PdfError("scanned");
  const join = (key: keyof PdfText): string => pages.flatMap((page) => page[key] || []).join("\n\n");
  return { text: join("text"), visibleText: join("visibleText"), hiddenText: join("hiddenText") };
}

/** pdf.js would make what it could of a file that was cut short, and lose pages silently. */
function checkFrame(file: Buffer): void {
  if (file.length > MOST_BYTES) throw new PdfError("too-large");
  if (!file.subarray(0, SLACK_BYTES).includes("%PDF-")) throw new PdfError("not-pdf");
  if (!file.includes("%%EOF", Math.max(0, file.lastIndexOf("endobj")))) throw new PdfError("broken");
}

function readPage(scene: Scene, number: number): PdfText {
  const { glyphs, hasImages } = scene;
  if (glyphs.length === 0 && hasImages) {
    const note = `[page ${number} is an image with no text]`;
    return { text: note, visibleText: note, hiddenText: "" };
  }
  const visible = visibleGlyphs(scene);
  const text = toText(glyphs);
  if (visible.size === glyphs.length) return { text, visibleText: text, hiddenText: "" };
  return { text, visibleText: toText([...visible]), hiddenText: toText(glyphs.filter((glyph) => !visible.has(glyph))) };
}
