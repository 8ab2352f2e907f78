import type { Cryptography } from "@shio/ledger";
import type { Image } from "@shio/models";
import { type Dict, encode, type Json, repr, ShioObject, type Value } from "@shio/values";

interface SourceDetails {
  /** Of the file's bytes, when they are not the text. */
  sha256?: string;
  visibleText?: string;
  hiddenText?: string;
  image?: Image;
}

/** A document for a model to read. */
export class Source extends ShioObject {
  private digest: string | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
    readonly details: SourceDetails = {},
  ) {
    super();
    this.digest = details.sha256;
  }

  /** A host may pass `{ name, text }`. */
  static fromFields(fields: Dict): Source | undefined {
    const [name, text] = [fields.get("name"), fields.get("text")];
    return typeof name === "string" && typeof text === "string" ? new Source(name, text) : undefined;
  }

  get typeName(): string {
    return "Source";
  }

  sha256(crypto: Cryptography): string {
    this.digest ??= crypto.sha256(this.text);
    return this.digest;
  }

  override repr(): string {
    return `Source(${repr(this.name)})`;
  }

  /** So that `{email}` in a prompt gives the text. */
  override str(): string {
    return this.text;
  }

  override attribute(name: string): Value | undefined {
    if (name === "name" || name === "text") return this[name];
    if (name === "visible_text") return this.details.visibleText ?? this.text;
    return name === "hidden_text" ? (this.details.hiddenText ?? "") : undefined;
  }

  override toHost(): unknown {
    return { name: this.name, text: this.text };
  }

  /** An image is known by its hash alone. */
  override encode(): Json {
    const { sha256, visibleText, hiddenText, image } = this.details;
    const fields = { name: this.name, text: this.text, sha256, visibleText, hiddenText, mediaType: image?.mediaType };
    const present = Object.entries(fields).flatMap(([key, text]) =>
      text === undefined ? [] : [[key, encode(text, true)]],
    );
    return { $source: Object.fromEntries(present) };
  }
}
