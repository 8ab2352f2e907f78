import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { PdfError } from "./error.ts";
import type { Box } from "./geometry.ts";
import { Painter } from "./painter.ts";
import type { Scene } from "./scene.ts";

type Document = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Document["getPage"]>>;

const MOST_PAGES = 2000;
const MOST_PIXELS = 64_000_000;

/** What each page draws, one page at a time. */
export async function* scenesOf(bytes: Uint8Array): AsyncGenerator<Scene> {
  supplyTransfer();
  await checkStreams(bytes);
  const document = await open(bytes, false);
  try {
    const { OPS } = await getResolvedPDFJS();
    const names = new Map(Object.entries(OPS).map(([name, code]) => [code, name]));
    const layers = await document.getOptionalContentConfig();
    for (let number = 1; number <= document.numPages; number++) {
      const page = await document.getPage(number);
      const { fnArray, argsArray } = await page.getOperatorList();
      await loadObjects(page, argsArray.filter((_, i) => fnArray[i] === OPS.dependency).flat());
      // A page's view is always four numbers.
      const painter = new Painter(page.view as unknown as Box, {
        operatorName: (code) => names.get(code) ?? "",
        get: (id) => (storeOf(page, id).has(id) ? storeOf(page, id).get(id) : null),
        isLayerShown: (layer) => layers.isVisible(layer),
      });
      yield painter.play(fnArray, argsArray);
      page.cleanup();
    }
  } finally {
    await document.destroy();
  }
}

/** pdf.js takes the buffer away from its caller, so it gets a copy. */
function open(bytes: Uint8Array, stopAtErrors: boolean): Promise<Document> {
  const options = { verbosity: 0, isEvalSupported: false, disableFontFace: true, maxImageSize: MOST_PIXELS };
  return getDocumentProxy(new Uint8Array(bytes), { ...options, stopAtErrors });
}

/**
 * At a damaged stream a list of operators just ends. Only extracting text in strict mode tells of it. Its other
 * complaints are about slips that every viewer passes over.
 */
async function checkStreams(bytes: Uint8Array): Promise<void> {
  const document = await open(bytes, true);
  try {
    if (document.numPages > MOST_PAGES) throw new PdfError("too-large");
    for (let number = 1; number <= document.numPages; number++) {
      const page = await document.getPage(number);
      await page.getTextContent().catch((error: unknown) => {
        if (/flate|lzw|xref/i.test(String(error))) throw error;
      });
    }
  } finally {
    await document.destroy();
  }
}

/** Fonts and images may arrive after the operators that use them. */
async function loadObjects(page: Page, ids: string[]): Promise<void> {
  await Promise.all(ids.map((id) => new Promise((resolve) => storeOf(page, id).get(id, resolve))));
}

function storeOf(page: Page, id: string): Page["objs"] {
  return id.startsWith("g_") ? page.commonObjs : page.objs;
}

/** Node 20 lacks this method, and without it pdf.js silently finds no text. */
function supplyTransfer(): void {
  if ("transferToFixedLength" in ArrayBuffer.prototype) return;
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
  });
}
