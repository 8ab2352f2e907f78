"""Reads a JSON list of programs, and writes CPython's tree of each in the form of `outline`, or null if it has none."""
import ast
import json
import struct
import sys
import warnings

warnings.simplefilter("ignore")

OPERATORS = dict(
    Add="+", Sub="-", Mult="*", Div="/", FloorDiv="//", Mod="%", Pow="**", LShift="<<", RShift=">>", BitAnd="&",
    BitOr="|", BitXor="^", USub="-", UAdd="+", Invert="~", Not="not", And="and", Or="or", Eq="==", NotEq="!=", Lt="<",
    LtE="<=", Gt=">", GtE=">=", In="in", NotIn="not in", Is="is", IsNot="is not",
)

# Our kind, and our name for each of CPython's fields.
RENAMED = {
    "List": ("List", dict(items="elts")),
    "Tuple": ("Tuple", dict(items="elts")),
    "Set": ("Set", dict(items="elts")),
    "ListComp": ("ListComprehension", dict(item="elt", clauses="generators")),
    "SetComp": ("SetComprehension", dict(item="elt", clauses="generators")),
    "GeneratorExp": ("Generator", dict(item="elt", clauses="generators")),
    "DictComp": ("DictComprehension", dict(key="key", item="value", clauses="generators")),
    "comprehension": (None, dict(target="target", iterable="iter", conditions="ifs")),
    "Starred": ("Starred", dict(value="value")),
    "Attribute": ("Attribute", dict(object="value", name="attr")),
    "Subscript": ("Subscript", dict(object="value", index="slice")),
    "Slice": ("Slice", dict(lower="lower", upper="upper", step="step")),
    "Call": ("Call", dict(callee="func", args="args", keywords="keywords")),
    "keyword": (None, dict(name="arg", value="value")),
    "UnaryOp": ("Unary", dict(operator="op", operand="operand")),
    "BinOp": ("Binary", dict(operator="op", left="left", right="right")),
    "BoolOp": ("Logical", dict(operator="op", operands="values")),
    "IfExp": ("Conditional", dict(test="test", whenTrue="body", whenFalse="orelse")),
    "Lambda": ("Lambda", dict(parameters="args", body="body")),
    "NamedExpr": ("Walrus", dict(target="target", value="value")),
    "Expr": ("Expression", dict(value="value")),
    "Assign": ("Assign", dict(targets="targets", value="value")),
    "AugAssign": ("AugmentedAssign", dict(target="target", operator="op", value="value")),
    "Pass": ("Pass", {}),
    "Break": ("Break", {}),
    "Continue": ("Continue", {}),
    "Return": ("Return", dict(value="value")),
    "Raise": ("Raise", dict(exception="exc", cause="cause")),
    "Assert": ("Assert", dict(test="test", message="msg")),
    "Nonlocal": ("Nonlocal", dict(names="names")),
    "If": ("If", dict(test="test", body="body", otherwise="orelse")),
    "While": ("While", dict(test="test", body="body", otherwise="orelse")),
    "For": ("For", dict(target="target", iterable="iter", body="body", otherwise="orelse")),
    "Try": ("Try", dict(body="body", handlers="handlers", otherwise="orelse", finalizer="finalbody")),
    "ExceptHandler": (None, dict(type="type", name="name", body="body")),
    "FunctionDef": ("Def", dict(name="name", parameters="args", body="body")),
}


def outline(node):
    if isinstance(node, list):
        return [part for item in node for part in (imports(item) if isinstance(item, ast.Import) else [outline(item)])]
    if not isinstance(node, ast.AST):
        return node
    name = type(node).__name__
    if name in OPERATORS:
        return OPERATORS[name]
    if name in RENAMED:
        kind, fields = RENAMED[name]
        return ({"kind": kind} if kind else {}) | {ours: outline(getattr(node, theirs)) for ours, theirs in fields.items()}
    return reshaped(node)


def reshaped(node):
    match node:
        case ast.Name():
            return node.id
        case ast.Constant() if node.value is ...:
            return {"kind": "Ellipsis"}
        case ast.Constant(value=float()):
            return {"kind": "Float", "value": struct.pack(">d", node.value).hex()}
        case ast.Constant(value=int()) if node.value >= 2**53:
            return {"is": f"{node.value}n"}
        case ast.Constant(value=int() | str() | None):
            return {"is": node.value}
        case ast.JoinedStr():
            parts = [part.value if isinstance(part, ast.Constant) else outline(part) for part in node.values]
            return {"kind": "Template", "parts": [part for part in parts if part != ""]}
        case ast.FormattedValue():
            conversion = chr(node.conversion) if node.conversion > 0 else None
            return {"value": outline(node.value), "conversion": conversion, "spec": outline(node.format_spec)}
        case ast.Dict():
            return {"kind": "Dict", "entries": [{"key": outline(k), "value": outline(v)} for k, v in zip(node.keys, node.values)]}
        case ast.Compare():
            links = [{"operator": outline(o), "right": outline(r)} for o, r in zip(node.ops, node.comparators)]
            return {"kind": "Comparison", "left": outline(node.left), "links": links}
        case ast.AnnAssign(value=None):
            return {"kind": "Pass"}
        case ast.AnnAssign():
            return {"kind": "Assign", "targets": [outline(node.target)], "value": outline(node.value)}
        case ast.Delete():
            return {"kind": "Delete", "targets": outline(flattened(node.targets))}
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            return {"kind": "ImportFrom", "module": node.module, "names": [], "star": True}
        case ast.ImportFrom():
            names = [{"imported": alias.name, "name": alias.asname or alias.name} for alias in node.names]
            return {"kind": "ImportFrom", "module": node.module, "names": names}
        case ast.arguments():
            return parameters(node)
    return "left out of Shio"


def flattened(targets):
    return [leaf for t in targets for leaf in (flattened(t.elts) if isinstance(t, (ast.Tuple, ast.List)) else [t])]


def imports(node):
    return [{"kind": "Import", "module": a.name, "name": a.asname or a.name.split(".")[0]} for a in node.names]


def parameters(node):
    leading = [(arg, "positional") for arg in node.posonlyargs] + [(arg, "either") for arg in node.args]
    defaults = [None] * (len(leading) - len(node.defaults)) + node.defaults
    found = [(*pair, default) for pair, default in zip(leading, defaults)] + [(node.vararg, "rest", None)]
    found += [(arg, "keyword", default) for arg, default in zip(node.kwonlyargs, node.kw_defaults)]
    found += [(node.kwarg, "keywords", None)]
    return [
        {"name": arg.arg, "mode": mode, "type": None, "dataClass": None, "default": outline(default)}
        for arg, mode, default in found
        if arg
    ]


def tree_of(text):
    try:
        return outline(ast.parse(text).body)
    except SyntaxError:
        return None


json.dump([tree_of(text) for text in json.load(sys.stdin)], sys.stdout)
