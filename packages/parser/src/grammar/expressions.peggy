// Python's expressions. A rule fails only before it has consumed anything; past that point it names what is missing.

NoValue = "" { p.expect("a value", offset()); }

NeedExpression = Expression / NoValue

// `a, *b` as a value. StarredList also lets a lone `*a` through, for the statement to judge.
ExpressionList = list:StarredList { return targets.toValue(p, list); }

StarredList = head:StarredExpression tail:(_ "," _ @StarredExpression)* comma:(_ ",")? {
  return tail.length > 0 || comma ? at({ kind: "Tuple", items: [head, ...tail] }) : head;
}

StarredExpression = Starred / Expression

StarredNamed = Starred / NamedExpression

Starred = "*" !"*" _ value:(Arithmetic / NoValue) { return at({ kind: "Starred", value }); }

NamedExpression = target:Expression value:(_ ":=" _ @NeedExpression)? {
  return value ? targets.toWalrus(p, target, value, range()) : target;
}

Expression = &[ly] @(Lambda / Yield) / Conditional

Lambda = "lambda" End outer:EnterLambda parameters:Parameters Colon _ body:NeedExpression {
  p.leaveLambda(outer);
  return at({ kind: "Lambda", parameters, body });
}

EnterLambda = "" { return p.enterLambda(offset()); }

Yield = "yield" End { p.fail("yield", range()); }

Conditional = head:Disjunction branches:Branch* { return branches.length === 0 ? head : operators.toConditional(head, branches, range()); }

Branch = _ "if" End _ test:NeedDisjunction _ ("else" End / "" { p.expect("'else'", offset()); }) _
  start:Here value:(Lambda / NeedDisjunction) { return { test, start, value }; }

NeedDisjunction = Disjunction / NoValue

Disjunction = head:Conjunction tail:(_ "or" End _ @(Conjunction / NoValue))* {
  return tail.length === 0 ? head : at({ kind: "Logical", operator: "or", operands: [head, ...tail] });
}

Conjunction = head:Inversion tail:(_ "and" End _ @(Inversion / NoValue))* {
  return tail.length === 0 ? head : at({ kind: "Logical", operator: "and", operands: [head, ...tail] });
}

Inversion = &"n" prefixes:Not+ operand:(Comparison / NoValue) { return operators.toUnary(prefixes, operand, range().end); }
  / Comparison

Not = "not" End _ { return { operator: "not", start: offset() }; }

Comparison = left:Arithmetic links:Link* { return links.length === 0 ? left : at({ kind: "Comparison", left, links }); }

Link = _ &[=!<>in] operator:ComparisonOperator _ right:(Arithmetic / NoValue) { return { operator, right }; }

ComparisonOperator
  = $([=!] "=" !"=" / "<" !("<" / ">") "="? / ">" !">" "="?)
  / @"in" End
  / "is" End _ "not" End { return "is not"; }
  / @"is" End
  / "not" End _ "in" End { return "not in"; }

// A flat run of operands and operators, which `toArithmetic` arranges by precedence without recursion.
Arithmetic = head:Operand tail:(_ @BinaryOperator _ @(Operand / NoValue))* {
  return tail.length === 0 && head.signs === null ? head.value : operators.toArithmetic(p, head, tail);
}

BinaryOperator = &[-+*/%&|^@<>] @$("**" / "//" / "<<" / ">>" / "&" !"&" / "|" !"|" / "-" !">" / [+*/%^@]) !"="

Operand
  = value:Primary { return at({ signs: null, value }); }
  / signs:Sign+ operand:(Operand / NoValue) { operand.signs = signs; return operand; }

Sign = operator:[-+~] _ { return { operator, start: offset() }; }

Primary = atom:Atom trailers:(_ @Trailer)* { return trailers.length === 0 ? atom : calls.toChain(atom, trailers, offset()); }

Trailer
  = "." _ name:NeedName { return at({ kind: "Attribute", object: null, name: name.id }); }
  / OpenParenthesis _ list:Argument|.., _ "," _| comma:(&{ return list.length > 0; } _ ",")? CloseParenthesis {
      return calls.toCall(p, list, comma !== null, range());
    }
  / OpenBracket _ head:(Index / NoValue) tail:(_ "," _ @Index)* comma:(_ ",")? CloseBracket {
      return calls.toSubscript(p, [head, ...tail], comma !== null, range());
    }

Argument
  = "**" _ value:NeedExpression { return at({ name: null, value }); }
  / "*" _ value:NeedExpression clauses:Clauses? {
      return clauses ? p.fail("misplaced-star", range()) : at({ value: at({ kind: "Starred", value }) });
    }
  / value:NamedExpression tail:(Default / Clauses)? { return calls.toArgument(p, value, tail, range()); }

Index
  = Starred
  / lower:NamedExpression slice:SliceTail? { return slice ? at({ kind: "Slice", lower, ...slice }) : lower; }
  / slice:SliceTail { return at({ kind: "Slice", lower: null, ...slice }); }

SliceTail = _ ":" upper:(_ @Expression)? step:(_ ":" @(_ @Expression)?)? { return { upper, step }; }

Atom
  = &StringStart @Strings
  / Name
  / Number
  / Parenthesised
  / List
  / Braces
  / value:("None" { return null; } / "True" { return true; } / "False" { return false; }) End {
      return at({ kind: "Constant", value });
    }
  / "..." { return at({ kind: "Ellipsis" }); }
  / ("await" End _)+ (Primary / NoValue) { return refuse("await"); }

Parenthesised = OpenParenthesis _ contents:Contents? CloseParenthesis { return displays.toParenthesised(p, contents, range()); }

List = OpenBracket _ contents:Contents? CloseBracket { return displays.toCollection(p, "List", contents, range()); }

Contents = head:StarredNamed tail:ContentsTail { return { head, ...tail }; }

ContentsTail
  = clauses:Clauses { return { clauses }; }
  / items:(_ "," _ @StarredNamed)* comma:(_ ",")? { return { items, comma: comma !== null }; }

Braces = OpenBrace _ contents:BraceContents? CloseBrace { return displays.toBraces(p, contents, range()); }

BraceContents
  = head:Spread tail:DictTail { return { entry: head, ...tail }; }
  / head:StarredNamed tail:(value:EntryValue rest:DictTail { return { entry: { key: head, value }, ...rest }; } / ContentsTail) {
      return { head, ...tail };
    }

DictTail = clauses:Clauses { return { clauses }; } / entries:(_ "," _ @Entry)* (_ ",")? { return { entries }; }

Entry = Spread / key:Expression value:(EntryValue / Colon) { return { key, value }; }

EntryValue = _ ":" _ @NeedExpression

Spread = "**" _ value:(Arithmetic / NoValue) { return { key: null, value }; }

Clauses = (_ @ComprehensionClause)+

ComprehensionClause
  = "for" End _ target:LoopTarget _ iterable:NeedDisjunction conditions:(_ "if" End _ @NeedDisjunction)* {
      return { target, iterable, conditions };
    }
  / "async" End { p.fail("async", range()); }

LoopTarget = target:TargetList _ ("in" End / "" { p.expect("'in'", offset()); }) { return targets.toTarget(p, target); }

TargetList = head:(TargetItem / NoValue) tail:(_ "," _ @TargetItem)* comma:(_ ",")? {
  return tail.length > 0 || comma ? at({ kind: "Tuple", items: [head, ...tail] }) : head;
}

TargetItem = Starred / Arithmetic
