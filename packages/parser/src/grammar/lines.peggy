// The grammar of a .shio file, as a flat list of logical lines; `build/blocks.ts` nests them by indentation.
//
// No rule backtracks over an expression: alternatives are told apart by a word or two, and once one is chosen it
// either matches or stops the line with `p.fail`. So time is linear with no cache, and each failure knows what was
// wanted. `parse.ts` reports it and starts again at the next statement.

{{
import * as calls from "../build/calls.ts";
import * as displays from "../build/displays.ts";
import * as literals from "../build/literals.ts";
import * as operators from "../build/operators.ts";
import * as prompts from "../build/prompts.ts";
import * as statements from "../build/statements.ts";
import * as targets from "../build/targets.ts";
import * as types from "../build/types.ts";
import { isKeyword, toIdentifier } from "../build/words.ts";
}}

{
const p = options.progress;

function at(node) {
  node.start = offset();
  node.end = range().end;
  return node;
}

function refuse(code) {
  p.refuse(code, range());
  return at({ kind: "InvalidExpression" });
}
}

// Naming the rule switches off Peggy's own record of what it expected.
Lines "a program" = BlankLines Line|.., "\n" BlankLines| BlankLines [ \t\f]* Comment? !.

BlankLines = ([ \t\f]* Comment? "\n")*

Line = Indentation content:(TypeLine / CodeLine / StatementLine) LineEnd { p.endLine(content); }

Indentation = [ \t\f]* &[^#] { p.startLine(text(), offset()); }

TypeLine = &{ return p.section === "type"; } @(Description / EmptyBody / Field)

CodeLine = &{ return p.section === "codes"; } @(EmptyBody / CodeEntry)

EmptyBody = "pass" &AtLineEnd { return at({ kind: "statements", statements: [] }); }

StatementLine = Read / Section / Compound / Clause / StatementsLine

StatementsLine = list:SimpleStatements { return at({ kind: "statements", statements: list }); }

Compound = header:(If / For / While / Try / Def / Agent / Rule / Settle / Main) inline:Suite {
  return at({ kind: "compound", header, inline });
}

Clause = clause:(Elif / Else / Except / Finally) inline:Suite { return at({ kind: "clause", clause, inline }); }

// What follows a header: the colon, and the whole body if it is on the same line.
Suite = Colon @(&AtLineEnd { return null; } / _ @SimpleStatements)

Colon = _ (":" / "" { p.expect("':'", offset()); })

AtLineEnd = _ ([#\n] / !.)

LineEnd = _ Comment? (&"\n" / !. / "" { p.expect("the end of the line", offset()); })
