/** Seeded random Python: mostly valid, and with any operator beside any other, so that precedence is exercised. */
export function programs(seed, count) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];

  const expand = (rule, depth) => {
    const options = GRAMMAR[rule];
    const template = depth <= 0 ? options[0] : pick(options);
    return template.replace(/«(\w+)»|⇥«(\w+)»/g, (_, inner, block) => {
      if (block) return expand(block, depth - 1).replace(/^/gm, pick([" ", "  ", "    "]));
      return inner in WORDS ? pick(WORDS[inner]) : expand(inner, depth - 1);
    });
  };

  /** Drops, repeats or inserts a token. */
  const damage = (text) => {
    const tokens = text.match(/\w+|\s+|./gsu);
    const at = Math.floor(random() * tokens.length);
    tokens[at] = pick(["", tokens[at].repeat(2), `${pick(WORDS.stray)}${tokens[at]}`]);
    return tokens.join("");
  };

  return Array.from({ length: count }, (_, i) => {
    const text = `${expand("block", 2 + (i % 5))}\n`;
    return i % 3 === 0 ? damage(text) : text;
  });
}

const words = (text) => text.trim().split(/\s+/);

const WORDS = {
  name: words(
    "a b c x y _z é 名前 ﬁn 𝐱 model read check call when rule agent type after policy by tool guard iffy notes rb f",
  ),
  number: words(
    "0 00 7 1_000 0x_fF 0o17 0B101 9007199254740993 0xFFFFFFFFFFFFFFFFF 1. .5 1.5e-3 1E5 1_0.0_1 007.5 1e999 0e0",
  ),
  string: [
    ...String.raw`"" 'a' "it's" '\n\t\\\'\"' "\x41\101\0\u00e9\U0001F600" "\d\8" r"\n\"" R'\\' u"é😀" """a"b""c""" '''#{x}'''`.split(
      " ",
    ),
    '"""a\n  b\\\nc"""',
    '"a\\\nb"',
    "r'''a\\\nb'''",
  ],
  binary: words("+ - * / // % ** << >> & | ^"),
  comparison: [...words("== != < <= > >= in is"), "not in", "is not", "is  not"],
  unary: ["-", "+", "~", "- "],
  conversion: ["", "", "!r", "!s", "!a"],
  echo: ["", "", "=", " = "],
  spec: ["", "", ":", ":>10", ":.2f", ":{a}.{b!r}", ":%Y-%m", ":=5", ":#x"],
  gap: ["", "", " ", "\n", " # note\n  "],
  comma: ["", "", ","],
  stray: [..."()[]{},:=*.;\\\n", "not ", " if ", " for ", " in ", "**", ":=", " lambda ", "  "],
};

const GRAMMAR = {
  atom: [
    "«name»",
    "«name»",
    "«number»",
    "«string»",
    "«string» «string»",
    "None",
    "True",
    "False",
    "«template»",
    "«string» «template»",
    "(«gap»«e»«gap»)",
    "(«item»,«gap»«item»«comma»)",
    "(«e»,)",
    "()",
    "[]",
    "{}",
    "(«name» := «e»)",
    "[«gap»«item»,«gap»«item»«comma»«gap»]",
    "{«item», «item»«comma»}",
    "{«e»: «e»,«gap»**«atom»«comma»}",
    "{**«atom», «e»: «e»}",
    "[«e» «clauses»]",
    "{«e» «clauses»}",
    "(«e»«gap» «clauses»)",
    "{«e»: «e» «clauses»}",
  ],
  template: [
    "f'{«name»}'",
    "f'a{{«name»}} {«plain»«echo»«conversion»«spec»}\\n'",
    'rf"\\d{«plain»«spec»}\\{a}"',
    "F'''{«plain»}\n{«plain», a}'''",
  ],
  plain: [
    "«name»",
    "«name» «binary» «number»",
    "a != b",
    "a == b",
    "a[1:2]",
    " «name».b(c) ",
    "(lambda: 1)",
    "(a := 1)",
    " {1: 2}[1]",
  ],
  item: ["«e»", "«e»", "*«atom»", "«name» := «e»"],
  clauses: ["for «name» in «atom»", "for «targets» in «or» if «or»", "for «name» in «or» if «or» if «atom» «clauses»"],
  primary: [
    "«atom»",
    "«atom»",
    "«name».«name»",
    "«primary» .«name»",
    "«primary»()",
    "«primary»(«arguments»«comma»)",
    "«name»(«e» «clauses»)",
    "«primary»[«e»]",
    "«primary»[«e», «item»]",
    "«primary»[«slice»]",
    "«name»[*«name»]",
  ],
  slice: [":", "::", "«e»:", ":«e»", "«e»:«e»:«e»", "::«e»", " «e» : : "],
  arguments: ["«e»", "«item»,«gap»«item»", "«e», k=«e», *«e»", "k = «e», **«e», j=«e»", "«arguments», «arguments»"],
  sum: [
    "«primary»",
    "«primary»",
    "«sum» «binary» «sum»",
    "«sum» «binary» «unary»«sum» «binary» «primary»",
    "«unary»«sum»",
    "«name»«binary»\\\n «name»",
  ],
  or: ["«sum»", "«sum»", "«sum» «comparison» «or»", "not «or»", "«or» and «or»", "«or» or «or»"],
  e: ["«or»", "«or»", "«or»", "«or» if «or» else «e»", "lambda «parameters»: «e»", "lambda: «e»"],
  parameters: [
    "«name»",
    "a, b=«e»«comma»",
    "a, /, b, *, c=«e», d",
    "*a, b, **c«comma»",
    "a=1, /",
    "**k",
    "«parameters», «parameters»",
  ],
  target: ["«name»", "«name»", "«name»[«e»]", "«name»[«slice»]", "(«targets»)", "[«targets»]"],
  targets: ["«target»", "«target»", "«target», «target»«comma»", "*«name», «target»", "«target»,"],
  values: ["«e»", "«e»", "«e», *«atom»«comma»", "«e»,"],
  simple: [
    "«values»",
    "«targets» = «values»",
    "«targets» = «targets» = «values»",
    "«name» «binary»= «values»",
    "«name»[«e»] += «e»",
    "«name»: «e» = «e»",
    "«name»: tuple[int, ...]",
    "del «name», («name», [«name»[«e»]])",
    "pass",
    "break",
    "continue",
    "return",
    "return «values»",
    "raise",
    "raise «e» from «e»",
    "assert «e»",
    "assert «e», «e»",
    "nonlocal a, b",
    "import a.b, c as d",
    "from a.b import c as d, e",
    "from a import («gap»b,«gap»c«comma»«gap»)",
    "«simple»; «simple»",
  ],
  suite: [" «simple»", "\n⇥«block»", " # note\n\n⇥«block»\n# note", " «simple»;"],
  statement: [
    "«simple»",
    "«simple»",
    "«simple» # note",
    "if «e»:«suite»",
    "if «name» := «e»:«suite»\nelif «e»:«suite»\nelif «e»:«suite»\nelse:«suite»",
    "while «e»:«suite»\nelse:«suite»",
    "for «targets» in «values»:«suite»",
    "for «name» in «e»:«suite»\nelse :«suite»",
    "try:«suite»\nfinally:«suite»",
    "try:«suite»\nexcept «e» as e:«suite»\nexcept «e»:«suite»\nexcept:«suite»\nelse:«suite»\nfinally:«suite»",
    "def «name»(«parameters»):«suite»",
    "def f(a: «e», *b: int, c: str = «e») -> «e»:«suite»",
  ],
  block: ["«statement»", "«statement»", "«statement»\n«statement»"],
};
