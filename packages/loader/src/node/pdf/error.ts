const MESSAGES = {
  "not-pdf": "this is not a PDF; read a text file with Source(name, path=...)",
  broken: "this PDF is damaged or cut short; get a new copy",
  encrypted: "this PDF is encrypted with a password; save a copy without one",
  scanned:
    "this PDF has no text, so it is probably a scan; run OCR on it, or give its pages to a vision model as images",
  font: "this PDF has text in a font that cannot be decoded; print it to a new PDF with its fonts embedded",
  "too-large": "this PDF is over the limit of 100 MiB or 2,000 pages; split it",
  "too-complex": "a page of this PDF has too much drawing to tell which text is visible; save a simpler copy",
} as const;

export class PdfError extends Error {
  override readonly name = "PdfError";

  constructor(
    readonly code: keyof typeof MESSAGES,
    options?: ErrorOptions,
  ) {
    super(MESSAGES[code], options);
  }
}
