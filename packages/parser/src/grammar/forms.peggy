// What Shio adds to Python. Every keyword is soft: it opens a form only where Python could not go on, which is
// nearly always because a name follows it.

SimpleForm
  = Check / Model / Signoff / Train / Tool / Guard / Regulated
  / call:ToolCall { return at({ kind: "ToolCall", call, result: null }); }

Regulated = "regulated" &(AtLineEnd / _ ";") { return at({ kind: "Regulated" }); }

Model = "model" End _ name:Name Equals value:NeedExpression { return at({ kind: "Model", name, value }); }

Section
  = "type" End _ name:Name Colon {
      return at({ kind: "type", header: at({ kind: "Type", name, description: null, fields: [] }) });
    }
  / "codes" _ ":" &AtLineEnd { return at({ kind: "codes", header: at({ kind: "Codes", entries: [] }) }); }

Description = &StringStart value:Text { return at({ kind: "description", text: literals.toDescription(value) }); }

Field = field:FieldDeclaration comment:(_ @Comment)? {
  field.description = comment?.replace(/^#+/, "").trim() || null;
  return at({ kind: "field", field });
}

FieldDeclaration = name:NeedName Colon _ type:Type before:(_ @FieldMark)* value:Default? after:(_ @FieldMark)* {
  return at({ name, type, ...types.toMarks(p, [...before, ...after], range()), default: value });
}

FieldMark = DataClass / "unchecked" End { return { word: "unchecked" }; }

DataClass
  = "pii" End { return { word: "pii" }; }
  / "as" End _ name:NeedName { return { word: "as", name: name.id }; }

CodeEntry = code:NeedName Colon _ value:NeedExpression (_ ",")? { return at({ kind: "code", entry: { code, text: value } }); }

Type = members:OptionalType|1.., _ "|" _| { return types.toUnion(p, members, range()); }

OptionalType = inner:PlainType mark:(_ "?")? { return mark ? types.toOptional(inner, range()) : inner; }

PlainType
  = &StringStart option:Text { return at({ kind: "Choice", options: [option] }); }
  / name:(Name / "None" End { return at({ kind: "Name", id: "None" }); }) member:("." @NeedName)? args:TypeArguments? {
      return types.toNamed(p, name, member, args ?? [], range());
    }
  / OpenParenthesis _ @Type CloseParenthesis
  / "" { p.fail("unsupported-type", range()); }

TypeArguments = _ OpenBracket _ @Type|1.., _ "," _ !"]"| (_ ",")? CloseBracket

Agent = "agent" End _ name:Name parameters:TypedSignature { return { kind: "Agent", name, parameters, body: [] }; }

TypedSignature = ("" { p.signature = "typed"; }) @Signature ("" { p.signature = "plain"; })

Read = header:ReadHeader prompt:Prompt { return at({ kind: "statements", statements: [at({ ...header, prompt })] }); }

ReadHeader
  = "read" End _ name:Name key:Key? Colon _ type:Type sources:(_ "from" End _ @Expressions)? By model:NeedExpression
    blind:Blind? seeing:(_ "seeing" End _ @Expressions)? blindAfter:Blind? Colon {
      return { kind: "Read", name, key, type, sources: sources ?? [], model, blind: blind ?? blindAfter ?? false, seeing: seeing ?? [] };
    }

Blind = _ "blind" End { return true; }

Key = _ OpenBracket _ @(ExpressionList / NoValue) CloseBracket

Check = kind:("check" { return "Check"; } / "when" { return "When"; }) End _ name:Name key:Key?
  code:Alias? after:(_ "after" End _ @Names)? codeAfter:(&{ return code === null; } @Alias)? Colon _
  condition:Condition detail:(_ "," _ @Detail)? {
    return at({ kind, name, key, code: code ?? codeAfter, after: after ?? [], condition, detail });
  }

Rule = "rule" End _ name:Name key:Key? { return { kind: "Rule", name, key, body: [] }; }

// Inside a block, `main: int = 0` is an annotated variable.
Main = "main" &(_ ":" !"=" (AtLineEnd / &{ return p.indent.width === 0; })) { return { kind: "Main", body: [] }; }

Signoff
  = "signoff" End _ &(Name / ["'] / "*" _ ("when" / "by") End !AtLineEnd) outcome:Outcome
    condition:(_ "when" End _ @Condition)? By ("role" End / "" { p.expect("'role'", offset()); }) _
    roles:Text|1.., _ "and" End _ ("role" End _)?| makers:(_ "maker" End _ @Names)? {
      return at({ kind: "Signoff", outcome, condition, roles, makers: makers ?? [] });
    }

Settle = "settle" End _ &(Name / ["'] / "*" _ "from" End) outcome:Outcome
  _ ("from" End / "" { p.expect("'from'", offset()); }) _ agent:NeedName {
    return { kind: "Settle", outcome, agent, body: [] };
  }

Outcome = "*" { return null; } / &["'] @Text / $Word|1.., "-"|

Train = "train" End _ agent:Name _ ("on" End / "" { p.expect("'on'", offset()); }) _ traces:Text
  _ ("with" End _ "model" End / "" { p.expect("'with model'", offset()); }) _ model:Text {
    return at({ kind: "Train", agent, traces, model });
  }

Tool = "tool" End _ name:Name parameters:TypedSignature _ effect:Effect Equals implementation:NeedExpression {
  return at({ kind: "Tool", name, parameters, ...effect, implementation });
}

Effect
  = "acts" End { return { effect: "acts", trust: null, opens: false }; }
  / "reads" End opensFirst:Opens? trust:(_ @Trust End)? opens:Opens? {
      return { effect: "reads", trust, opens: opensFirst ?? opens ?? false };
    }
  / "" { p.expect("'acts' or 'reads'", offset()); }

// What is only partly trusted is not trusted.
Trust = "trusted" / "untrusted" / "mixed" { return "untrusted"; }

Opens = _ "opens" End { return true; }

Guard = "guard" End _ &Name request:Expression By model:NeedExpression approver:(_ "approved" End By @NeedExpression)? {
  return at({ kind: "Guard", request, model, approver });
}

ToolCall = "call" End _ &Name call:Primary { return call.kind === "Call" ? call : p.fail("tool-call", range()); }

By = _ ("by" End / "" { p.expect("'by'", offset()); }) _

Equals = _ ("=" !"=" / "" { p.expect("'='", offset()); }) _

Names = NeedName|1.., _ "," _|

Expressions = NeedExpression|1.., _ "," _|
