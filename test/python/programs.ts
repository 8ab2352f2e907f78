// Whole programs. `t` prints its argument and gives it back, so the output shows the order of evaluation. Names may be
// unbound, divisors zero and indexes too large, so errors cross every kind of block.

import { indent } from "./compare.ts";
import { forms } from "./dice.ts";

const PRELUDE = `
def t(x):
    PAUSE
    print("t", x)
    return x
def two(p, q=5):
    return t(p) - q
def every(p, /, q=1, *rest, k=2, **more):
    print(p, q, rest, k, more)
    return p
def again():
    raise
`;

export const PLAIN = PRELUDE.replace("PAUSE", "pass");
/** Here `t` waits for the host, so all that calls it is compiled to generators. */
export const WAITING = `from host import pause${PRELUDE.replace("PAUSE", "pause()")}`;

const LEAVES = { int: forms("0 ¦ 1 ¦ 2 ¦ 3 ¦ (-1) ¦ a ¦ b ¦ c ¦ t(1) ¦ t(a)"), list: forms("xs ¦ [1, 2] ¦ [a, b, 0]") };

const EXPRESSIONS = {
  int: forms(`
    t(«int») ¦ («int» + «int») ¦ («int» - «int») ¦ («int» * «int» % 97) ¦ («int» // «int») ¦ (-«int») ¦ («int» & «int»)
    («int» and «int») ¦ («int» or «int» or «int») ¦ («int» if «test» else «int») ¦ («test») ¦ «walrus» ¦ len(«list»)
    «list»[«int» % 2] ¦ d.get(«int», «int») ¦ d.setdefault(«int», «int») ¦ {«int»: «int», 1: «int»}[1] ¦ f(«int»)
    two(«int») ¦ two(«int», q=«int») ¦ two(q=«int», p=«int») ¦ two(*«list»[:2]) ¦ two(«int», **{"q": «int»})
    every(«int», *«list», k=«int», z=«int») ¦ every(«int», q=«int», *«list»[:0]) ¦ every(*«list», **{"p": «int»})
    (lambda a, z=«inner»: a + z + «inner»)(«int») ¦ sum(«inner» for a in «items») ¦ max(«int», «int») ¦ abs(«int»)
    min((«inner» for b in «items»), default=0) ¦ next((«inner» for a in «items» if «inner»), «int»)
    len(f"{«name»}{t(2):{t(3)}}") ¦ len({«inner»: «inner» for a in «items»}) ¦ len({«inner» for c in «items»})`),
  test: forms(`
    «int» < «int» ¦ «int» == «int» ¦ «int» <= «int» != «int» ¦ «int» in «list» ¦ «int» not in (1, 2) ¦ (not «int»)
    any(«inner» for a in «items») ¦ all(«inner» > 0 for b in «items») ¦ («test» and «test») ¦ «int» is None
    «int» in («inner» for a in «items») ¦ isinstance(«int», bool)`),
  list: forms(`
    [«int», «int»] ¦ [*«list», «int»] ¦ «list»[«int»:] ¦ («list» + «list») ¦ [«inner» for a in «items» if «inner»]
    [«inner» for a in «items» for b in range(a % 3)] ¦ [g() for g in [lambda: a for a in «items»]] ¦ list(d)
    sorted(«list», key=lambda a: «inner») ¦ list(map(t, «list»)) ¦ list(«inner» for c in «items»)
    [«inner» for a, b in «pairs»] ¦ list(filter(t, «list»))`),
  items: forms(`
    «iterated»[:4] ¦ range(«inner» % 4) ¦ range(3, «inner» % 3, -1) ¦ map(t, (1, 0, 2)) ¦ reversed([a, 2])
    (t(z) for z in range(2))`),
  pairs: forms(`
    enumerate(«items») ¦ enumerate(«items», «inner») ¦ zip(«items», «items») ¦ dict(d).items() ¦ [(1, 2), [b, a]]`),
};

const SIMPLE = forms(`
  «name» = «int» ¦ «name» = «name» = «int» ¦ «name» += «int» ¦ «name» -= «int» ¦ «name» %= «int» ¦ print(«int», «list»)
  a, b = «int», «int» ¦ a, b = b, a ¦ a, *xs = «list» ¦ (a, b), c = «list»[:2], «int» ¦ *xs, c = «items» ¦ a, b = «items»
  xs = «list»[:5] ¦ xs[«int» % 2] = «int» ¦ xs[t(0)] += «int» ¦ a, xs[a % 2] = «int», «int» ¦ xs[0], xs[-1] = xs[-1], xs[0]
  xs[«int»:«int»] = «items» ¦ xs.append(«int») ¦ xs += «items» ¦ d[«int»] = «int» ¦ print(«test») ¦ print(a, b, c, xs, d)`);

const RISKY = forms(`
  del «name» ¦ del d[«int»], xs[0] ¦ raise ValueError(«int») ¦ raise KeyError from None ¦ raise ¦ again() ¦ return «int»
  assert «test», «int» ¦ print(repr(e))`);

/** `«block»` and `«loop»` stand for indented statements; in the second, `break` and `continue` may appear. */
const COMPOUND = [
  "if «test»:«block»",
  "if «int»:«block»\nelif «test»:«block»\nelse:«block»",
  "for «name» in «items»:«loop»",
  "for «name» in «items»:«loop»\nelse:«block»",
  "for a, c in «pairs»:«loop»\nelse:«block»",
  "for a, b in d.items():«loop»",
  "while next(fuel, 0) and «test»:«loop»\nelse:«block»",
  "try:«block»\nexcept (ValueError, NameError) as e:«block»\nexcept Exception:«block»",
  "try:«block»\nexcept LookupError:«block»\nelse:«block»\nfinally:«block»",
  "try:«block»\nfinally:«block»",
  "def g(b, c=«int»):\n    nonlocal a, xs«function»\n    return b\nprint(g(«int»))",
  "def h(a):«function»\nprint(h(«int»))",
];

export function randomProgram(dice) {
  return [
    "a, b, c, e, xs, d, fuel = 1, 2, 3, None, [4, 0, 6], {1: 7}, iter([1] * 6)",
    "def f(p):\n    nonlocal c\n    c = t(p)\n    return a",
    ...Array.from({ length: 4 }, () => `try:\n${indent(statement(dice, 2, false))}\n${REPORT}`),
    "print(xs, d, a, b, c)",
  ].join("\n");
}

const REPORT = "except Exception as error:\n    print(type(error).__name__)";

function statement(dice, depth, inLoop) {
  const block = (loops) => {
    const statements = Array.from({ length: 1 + dice.below(2) }, () => statement(dice, depth - 1, loops));
    return `\n${indent(statements.join("\n"))}`;
  };
  const hole = (name) => {
    if (name === "block" || name === "loop" || name === "function")
      return block(name === "loop" || (name === "block" && inLoop));
    return expression(dice, name, 2, true);
  };
  if (depth > 0 && dice.below(3) > 0) return dice.fill(COMPOUND, hole);
  if (dice.below(5) > 0) return dice.fill(SIMPLE, hole);
  return inLoop && dice.below(2) ? dice.pick(["break", "continue"]) : dice.fill(RISKY, hole);
}

/** Python allows no `:=` in some parts of a comprehension, so `inner` and `iterated` are an int and a list with none. */
function expression(dice, kind, depth, mayBind) {
  if (kind === "name") return dice.pick(["a", "b", "c"]);
  if (kind === "inner" || kind === "iterated") return expression(dice, kind === "inner" ? "int" : "list", depth, false);
  if (kind === "walrus") return mayBind ? `(${dice.pick(["a", "b"])} := ${expression(dice, "int", depth, true)})` : "b";
  if (kind in LEAVES && (depth <= 0 || dice.below(3) === 0)) return dice.pick(LEAVES[kind]);
  return dice.fill(EXPRESSIONS[kind], (name) => expression(dice, name, depth - 1, mayBind));
}
