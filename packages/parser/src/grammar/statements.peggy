// Python's statements.

If = "if" End _ test:Condition { return { kind: "If", test, body: [], otherwise: [] }; }

While = "while" End _ test:Condition { return { kind: "While", test, body: [], otherwise: [] }; }

For = "for" End _ target:LoopTarget _ iterable:(ExpressionList / NoValue) {
  return { kind: "For", target, iterable, body: [], otherwise: [] };
}

Try = "try" End { return { kind: "Try", body: [], handlers: [], otherwise: [], finalizer: [] }; }

Def = "def" End _ name:NeedName parameters:Signature { return { kind: "Def", name, parameters, body: [] }; }

Elif = "elif" End _ test:Condition { return { word: "elif", test }; }

Else = "else" End { return { word: "else" }; }

Finally = "finally" End { return { word: "finally" }; }

Except
  = "except" _ "*" { p.fail("except-star", range()); }
  / "except" End type:(_ @Expression)? name:Alias? { return { word: "except", type, name }; }

Condition = NamedExpression / NoValue

Alias = _ "as" End _ @NeedName

Signature = _ (OpenParenthesis / "" { p.expect("'('", offset()); }) @Parameters CloseParenthesis (_ "->" _ Annotation)?

Parameters = _ list:Parameter|.., _ "," _| (&{ return list.length > 0; } _ ",")? { return calls.toParameters(p, list); }

Parameter
  = "/" { return at({ marker: "/" }); }
  / stars:$"*"|..2| _ name:Name type:ParameterType? dataClass:ParameterClass? value:Default? {
      return at({ stars, name, type, dataClass, default: value });
    }
  / "*" { return at({ marker: "*" }); }

ParameterType
  = &{ return p.signature === "typed"; } _ ":" _ @Type
  / &{ return p.signature === "plain"; } _ ":" _ Annotation { return null; }

ParameterClass = &{ return p.signature === "typed"; } marks:(_ @DataClass)+ { return types.toDataClass(p, marks, range()); }

Default = _ "=" !"=" _ @NeedExpression

// Never evaluated, so `tuple[int, ...]` is no error here.
Annotation = ("" { p.annotations++; }) "*"? NeedExpression "?"? { p.annotations--; }

SimpleStatements = list:(SimpleStatement / NoStatement) rest:(_ ";" _ @SimpleStatement)* (_ ";")? {
  return rest.length === 0 && !Array.isArray(list) ? [list] : [list, ...rest].flat();
}

NoStatement = "" { p.expect("a statement", offset()); }

SimpleStatement
  = &[a-w@] @(Return / Jump / Raise / Assert / Delete / Nonlocal / Import / ImportFrom / Refused / SimpleForm)
  / ExpressionStatement

Return = "return" End _ call:ToolCall { return at({ kind: "ToolCall", call, result: "return" }); }
  / "return" End value:(_ @ExpressionList)? { return at({ kind: "Return", value }); }

Jump = kind:("pass" { return "Pass"; } / "break" { return "Break"; } / "continue" { return "Continue"; }) End {
  return at({ kind });
}

Raise
  = "raise" End _ exception:Expression cause:(_ "from" End _ @NeedExpression)? {
      return at({ kind: "Raise", exception, cause });
    }
  / "raise" End { return at({ kind: "Raise", exception: null, cause: null }); }

Assert = "assert" End _ test:NeedExpression message:(_ "," _ @NeedExpression)? {
  return at({ kind: "Assert", test, message });
}

Delete = "del" End _ list:(StarredList / NoValue) { return at({ kind: "Delete", targets: targets.toDeleted(p, list) }); }

Nonlocal = "nonlocal" End _ names:Names { return at({ kind: "Nonlocal", names }); }

Import = "import" End _ modules:ImportedModule|1.., _ "," _| {
  return modules.map(({ module, alias }) => statements.toImport(p, module, alias, range()));
}

ImportedModule = module:ModuleName alias:Alias? { return { module, alias }; }

ImportFrom = "from" End _ module:ModuleName _ ("import" End / "" { p.expect("'import'", offset()); }) _ names:ImportedNames {
  return statements.toImportFrom(module, names, range());
}

ImportedNames
  = "*" { return null; }
  / OpenParenthesis _ @ImportedName|1.., _ "," _ !")"| (_ ",")? CloseParenthesis
  / ImportedName|1.., _ "," _|

ImportedName = name:NeedName alias:Alias? { return { imported: name.id, name: alias ?? name }; }

ModuleName
  = "."+ { p.fail("relative-import", range()); }
  / &["'] path:Text { return at({ path, first: null }); }
  / parts:NeedName|1.., _ "." _| { return at({ path: parts.map((part) => part.id).join("."), first: parts[0] }); }

Refused
  = word:("class" / "with" / "async" / "global") End { p.fail(word, range()); }
  / "@" { p.fail("decorator", range()); }

ExpressionStatement = first:StarredList tail:(_ @(Assignment / AugmentedAssignment / AnnotatedAssignment))? {
  return statements.toStatement(p, first, tail, range());
}

Assignment = values:("=" !"=" _ @AssignedValue)|1.., _| { return { values }; }

AssignedValue = call:ToolCall { return { kind: "ToolCall", call }; } / StarredList / NoValue

AugmentedAssignment = operator:$("**" / "//" / "<<" / ">>" / [-+*/%&|^@]) "=" _ value:(ExpressionList / NoValue) {
  return { operator, value };
}

AnnotatedAssignment = ":" !"=" _ Annotation value:(_ "=" _ @AssignedValue)? {
  return { annotated: true, values: value ? [value] : [] };
}
