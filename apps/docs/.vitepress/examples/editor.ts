import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Result } from "./run.ts";

const OPENER =
  /^(agent|type|model|codes|main|regulated|read|check|when|rule|signoff|settle|policy|table|effective)\b(?! *[=.(])/;
const KEYWORD =
  /^(if|elif|else|for|while|in|is|not|and|or|def|lambda|return|import|from|as|by|after|pii|True|False|None)\b/;

/** `prompt` is the indentation of the read whose prompt this is. */
const language = StreamLanguage.define<{ prompt: number | null }>({
  startState: () => ({ prompt: null }),
  token(stream, state) {
    if (stream.eatSpace()) return null;
    if (stream.column() === stream.indentation()) {
      if (state.prompt !== null && stream.indentation() > state.prompt) return stream.match(/.*/) ? "string" : null;
      state.prompt = stream.match(/read /, false) ? stream.indentation() : null;
      if (stream.match(OPENER)) return "keyword";
    }
    if (stream.match(/#.*/)) return "comment";
    if (stream.match(/"(\\.|[^"])*"?|'(\\.|[^'])*'?/)) return "string";
    if (stream.match(KEYWORD)) return "keyword";
    if (stream.match(/\d[\d_.]*/)) return "number";
    stream.match(/\w+|./);
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--shio-keyword)" },
  { tag: tags.string, color: "var(--shio-string)" },
  { tag: tags.number, color: "var(--shio-number)" },
  { tag: tags.comment, color: "var(--vp-c-text-2)" },
]);

export class FileEditor {
  private readonly view: EditorView;

  constructor(
    parent: Element,
    readonly name: string,
    text: string,
    onEdit: () => void,
  ) {
    const extensions = [
      /\.(shio|policy)$/.test(name) ? [language, syntaxHighlighting(colours)] : EditorView.lineWrapping,
      indentUnit.of("    "),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
    ];
    this.view = new EditorView({ parent, doc: text.trimEnd(), extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  underline(findings: Result["findings"]): void {
    const { state } = this.view;
    const within = (offset: number): number => Math.min(offset, state.doc.length);
    const own = findings.filter(({ file }) => file === this.name);
    const marks = own.map(({ span, severity, message }) => ({
      from: within(span.start),
      to: within(span.end),
      severity,
      message,
    }));
    this.view.dispatch(setDiagnostics(state, marks));
  }

  close(): void {
    this.view.destroy();
  }
}
