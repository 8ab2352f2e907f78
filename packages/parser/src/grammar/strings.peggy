// Strings, f-strings and prompts. `p.quoting` says how the innermost one ends and what is special inside it.

StringStart = ["'] / [rRbBfFuU]|1..2| ["']

Strings = pieces:(OpenQuote @StringBody)|1.., _| { return literals.toText(p, pieces, range()); }

// A literal that a form needs while compiling, such as a role or a choice.
Text
  = &StringStart text:Strings { return text.kind === "Constant" ? text.value : p.expect("a plain string", offset()); }
  / "" { p.expect("a string in quotes", offset()); }

// A check's detail is an f-string when it is nothing but string literals.
Detail
  = &StringStart !(QuotedText|1.., _| _ ([-+*%.[] / ("if" / "or" / "and") End)) @ImplicitTemplate
  / &("(" __ QuotedText|1.., __| __ ")" AtLineEnd) OpenParenthesis _ @ImplicitTemplate CloseParenthesis
  / NeedExpression

ImplicitTemplate = pieces:(OpenQuote ("" { p.quoting.formats = true; }) @StringBody)|1.., _| {
  return literals.toText(p, pieces, range());
}

// These only look ahead, so they must leave `p` alone.
QuotedText = [rRfFuU]|..2| Quoted

Quoted
  = '"""' ("\\" . / !'"""' .)* '"""' / "'''" ("\\" . / !"'''" .)* "'''"
  / '"' ("\\" . / [^"\n])* '"' / "'" ("\\" . / [^'\n])* "'"

OpenQuote = prefix:$[rRbBfFuU]|..2| quote:Quote { p.quotings.push(literals.toQuoting(p, prefix, quote, range())); }

Quote = '"""' / "'''" / ["']

StringBody = parts:(Characters / Escape / Braced / OtherCharacter)* CloseQuote { return { quoting: p.quotings.pop(), parts }; }

CloseQuote
  = &{ return input.startsWith(p.quoting.quote, offset()); } .|{ return p.quoting.quote.length; }|
  / "" { p.fail("unclosed-string", p.quoting); }

Characters = $[^\\{}"'\n]+

OtherCharacter = !{ return literals.endsString(input, offset(), p.quoting); } @["'\n]

Escape
  = &{ return p.quoting.raw; } @$("\\" [^{}]?)
  / "\\N{" [^}"'\n]* "}"? { p.refuse("named-escape", range()); return ""; }
  / "\\" ([0-7]|1..3| / "x" Hex|..2| / "u" Hex|..4| / "U" Hex|..8| / [^{}])? { return literals.toEscaped(p, text(), range()); }

Braced
  = !{ return p.quoting.formats; } @[{}]
  / @"{" "{"
  / @"}" "}"
  / "}" { p.fail("stray-brace", range()); }
  / Interpolation

Interpolation = OpenField _ value:(ExpressionList / NoValue) echo:Echo? conversion:(_ "!" @Conversion)? _ spec:(":" @Spec)? CloseField {
  const field = at({ value, conversion: conversion ?? (echo && !spec ? "r" : null), spec });
  return echo ? [input.slice(field.start + 1, echo), field] : field;
}

OpenField = "{" { p.open("field", offset()); }

CloseField = ("}" / "" { p.expect("the end of the field", offset()); }) { p.close(); }

Echo = _ "=" _ @Here

Conversion = @[rsa] End / "" { p.fail("bad-conversion", range()); }

Spec = parts:(Characters / Escape / Interpolation / OtherCharacter)* { return literals.toTemplate(parts, range()); }

Prompt = PromptStart parts:(&{ return offset() < p.prompt.end; } @(PromptText / PromptBraced))* {
  return prompts.finishPrompt(p, parts, range().end);
}

PromptStart = (&AtLineEnd / "" { p.fail("missing-prompt", range()); }) _ Comment? { prompts.startPrompt(p, range().end); }

PromptText = [^{}] [^{}\n]* { return prompts.toPromptText(p, range()); }

PromptBraced = &PastedObject "{" { p.fail("stray-brace", range()); } / Braced

// `{"a": 1}` and `{a: str}` would otherwise pass for a value and its format.
PastedObject = "{" __ (Quoted __ ":" !([^ ]? [<>^]) / Word ": " (["'[{] / [A-Za-z]|2|))
