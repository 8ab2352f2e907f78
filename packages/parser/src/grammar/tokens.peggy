// Names, numbers, brackets and space.

Name = word:Word !{ return isKeyword(word); } { return at({ kind: "Name", id: toIdentifier(word) }); }

NeedName = Name / "" { p.expect("a name", offset()); }

Word = $(([A-Za-z_] / &[^\0-\x7f] [\p{XID_Start}]) WordCharacter*)

WordCharacter = [A-Za-z0-9_] / &[^\0-\x7f] [\p{XID_Continue}]

// Follows a keyword.
End = !WordCharacter

Number = &[0-9.] digits:$(Based / Decimal) suffix:NumberSuffix {
  return /^j$/i.test(suffix) ? refuse("complex") : literals.toNumber(p, digits, suffix, range());
}

Based = "0" ([xX] ("_"? Hex)+ / [oO] ("_"? [0-7])+ / [bB] ("_"? [01])+)

Decimal = (Digits ("." Digits?)? / "." Digits) ([eE] [-+]? Digits)?

Digits = [0-9] ("_"? [0-9])*

Hex = [0-9a-fA-F]

// Python lets these keywords touch a number: `1if a else 2`.
NumberSuffix = $(!(("and" / "else" / "for" / "if" / "in" / "is" / "not" / "or") End) WordCharacter+)?

OpenParenthesis = "(" { p.open(text(), offset()); }

OpenBracket = "[" { p.open(text(), offset()); }

OpenBrace = "{" { p.open(text(), offset()); }

CloseParenthesis = _ (")" { p.close(); } / NoCloser)

CloseBracket = _ ("]" { p.close(); } / NoCloser)

CloseBrace = _ ("}" { p.close(); } / NoCloser)

NoCloser = "" { p.expect("',' or a closing bracket", offset()); }

Here = "" { return offset(); }

Comment = $("#" [^\n]*)

// Space within a logical line, which inside brackets takes in line ends and comments.
_ = (&[ \t\f\\#\n] (" " / [\t\f] / "\\\n" &. / &{ return p.brackets.length > 0; } ("\n" / Comment))*)?

__ = ([ \t\f] / "\\\n" / "\n" / Comment)*
