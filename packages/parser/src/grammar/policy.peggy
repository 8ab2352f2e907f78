// A .policy file, line by line. It never fails: a line that fits nothing is handed on as Unreadable. Bare words, numbers
// and dates are all Atoms, so that whoever reads them can say what was wrong with one.

{{
const spanned = ({ start, end }, node) => ({ ...node, start, end });
}}

File = Gap @(@Line Gap)*

Line = @(Header / Entry) LineEnd / [^\n]+ { return spanned(range(), { kind: "Unreadable" }); }

Header
  = form:$("policy"i / "table"i / "approvers"i) _ name:Text _ "version"i _ version:Atom _ ":"? {
      return spanned(range(), { kind: "Header", form: form.toLowerCase(), name, version });
    }

Entry
  = key:(Text / Key) _ colon:":"? _ items:Value|.., _ "," _| (_ ",")? {
      return spanned(range(), { kind: "Entry", key, hasColon: colon !== null, items });
    }

Key = ("*" / [\p{L}\p{M}\p{N}_]+) { return spanned(range(), { kind: "Atom", text: text() }); }

Value = Text / List / Map / Atom

List = "[" Gap items:Value|.., Comma| Comma? Gap "]" { return spanned(range(), { kind: "List", items }); }

Map = "{" Gap pairs:Pair|.., Comma| Comma? Gap "}" { return spanned(range(), { kind: "Map", pairs }); }

Pair = key:(Text / Atom) _ ":" Gap value:Value { return { key, value }; }

Comma = Gap "," Gap

Atom = AtomPart+ ([\p{Zs}\t]+ AtomPart+)* { return spanned(range(), { kind: "Atom", text: text() }); }

// A comma that groups digits stays in its number, so that [2,500] is never taken for two.
AtomPart = [0-9] ("," [0-9]|2| &",")|..8| "," [0-9]|3| ![0-9] / [^\p{Zs}\t\n,:#\[\]{}"“”„'‘’]

Text = text:Quoted { return spanned(range(), { kind: "Text", text: text.replace(/\\(["'\\])/g, "$1") }); }

Quoted
  = '"' @$(Escape / [^"\n])* '"'
  / ["“”„] @$(Escape / [^"“”\n])* ["“”]
  / ['‘’] @$(Escape / [^'‘’\n])* ['‘’]

Escape = "\\" ["'\\]

LineEnd = _ Comment? ("\n" / !.)

Gap = ([\p{Zs}\t\n\uFEFF] / Comment)*

Comment = "#" [^\n]*

_ = [\p{Zs}\t]*
