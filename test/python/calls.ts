// Operator, method and format calls, on values chosen to sit at the edges.

import { forms } from "./dice.ts";

const words = (text) => text.split(" ");

const HOLES = {
  small: words("0 1 2 3 5 (-1) (-2) (-7) 10 True False"),
  int: words("«small» «small» 255 (-256) (2**31) (-2**31) (2**32+1) (2**53-1) (2**53) (-2**53-1) (10**20) (-3**50)"),
  float: words(`0.0 (-0.0) 1.0 0.1 0.5 1.5 2.5 (-2.675) 1e16 1e-7 123456.789 1e308 5e-324 INF (-INF) float('nan')`),
  number: words("«int» «float»"),
  str: forms(String.raw`
    "" ¦ "a" ¦ "ab" ¦ "abcabc" ¦ " a b  c " ¦ "Hello, wORLD" ¦ "a,b,,c" ¦ "12" ¦ "-1_0" ¦ " 1.5e3 " ¦ "ß" ¦ "é😀b" ¦ ","
    "l1\nl2\r\n" ¦ "\ta\tb" ¦ "it's" ¦ "ΑΣ" ¦ "\x00\x1f\xa0" ¦ "٣" ¦ "__proto__" ¦ "$&"`),
  list: forms(`[] ¦ [1] ¦ [3, 1, 2, 1] ¦ ["b", "a", "B"] ¦ [1, 1.0, True] ¦ [(2, "b"), (1, "c")] ¦ [«any», «any»]`),
  tuple: forms(`() ¦ (1,) ¦ (1, 2, 3) ¦ ("a", "b") ¦ («any», «any»)`),
  dict: forms(`{} ¦ {"a": 1, "b": 2} ¦ {1: "x", 1.0: "y", 2: None} ¦ {(1, 2): [], "ab": 0}`),
  range: forms("range(0) ¦ range(5) ¦ range(10, -3, -3) ¦ range(«small», «small»)"),
  sequence: words("«str» «list» «tuple» «range»"),
  any: words("«small» «int» «float» «str» «str» «list» «tuple» «dict» «range» None"),
  bound: words("«small» «small» None (10**20)"),
  set: forms("set() ¦ {1} ¦ {1, 2, 3} ¦ {2, 5} ¦ frozenset([1, 2])"),
  decimal: words('D("0") D("1.10") D("-2.675") D("1E+3") D("0.0005") D("999999.995") D(7) D("1")/3'),
  arithmetic: words("+ - / // % & | ^"),
  comparison: words("== != < <= > >="),
  spec: ["«align»«sign»«hash»«width»«group»«precision»«code»"],
  align: ["", "", "", "<", ">", "^", "=", "*^", "0>"],
  sign: ["", "", "", "+", "-", " ", "z"],
  hash: ["", "", "", "", "#"],
  width: ["", "", "1", "8", "012"],
  group: ["", "", "", ",", "_"],
  precision: ["", "", ".0", ".2", ".12"],
  code: ["", "", ..."bdoxXeEfFgG%s"],
  percent: ["%«flag»«width»«precision»«conversion»"],
  flag: ["", "", "-", "+", " ", "#"],
  conversion: [..."diouxXeEfgGsra"],
  textTest: words(
    "isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle",
  ),
  textChange: words("isupper capitalize casefold lower upper swapcase title strip split rsplit splitlines expandtabs"),
  textSearch: words("find rfind index rindex count startswith endswith"),
  textWith: words("strip lstrip rstrip split rsplit partition rpartition removeprefix removesuffix join «textSearch»"),
  textPad: words("center ljust rjust"),
  listMethod: words("append extend remove pop index count"),
  dictMethod: words("get pop setdefault update"),
  setMethod: words("union intersection difference symmetric_difference"),
  builtin: words(
    "abs all any ascii bin bool dict float hex int len list max min oct ord repr round sorted str sum tuple",
  ),
};

/** A large base gets no negative power: the last digit may differ, as the manual says. */
const CALLS = forms(`
  «number» «arithmetic» «number» ¦ «int» «arithmetic» «int» ¦ «any» «arithmetic» «any» ¦ «number» * «number»
  «any» * «small» ¦ «int» ** abs(«small») ¦ «small» ** «small» ¦ «int» << «small» ¦ «int» >> «small» ¦ -«any» ¦ ~«any» ¦ not «any»
  «number» «comparison» «number» ¦ «any» «comparison» «any» ¦ «sequence» «comparison» «sequence» ¦ «any» in «any»
  «any» in («small», «str», None) ¦ «any» not in ["a", "ab", 1] ¦ «any» in {"a", 1}
  (lambda x, y: x * y - (y + 0.5) * x)(«number», «float») ¦ divmod(«number», «number») ¦ round(«number», «small») ¦ pow(«int», «int», «int») ¦ int(«str», «small»)
  «builtin»(«any») ¦ «builtin»(«any») ¦ max(«any», «any») ¦ min(«number», «number», «number») ¦ sum(«sequence», «any»)
  list(zip(«any», «sequence»)) ¦ list(enumerate(«any», «int»)) ¦ list(reversed(«any»)) ¦ isinstance(«any», (int, str))
  [x for x in range(«small», «small», «small»)] ¦ [(i, x) for i, x in enumerate(«any», «number»)]
  [(k, v) for k, v in («any»).items()] ¦ [(x, y) for x, y in zip(«any», «any»)] ¦ [(x, y) for x, y in «any»]
  «builtin»([x for x in «any»]) ¦ sum(x for x in «any») ¦ any(x for x in «any») ¦ all(x for x in «any»)
  max(x for x in «any») ¦ «str».join(x for x in «any») ¦ sorted(«sequence», reverse=«small») ¦ hash(«number»)
  «sequence»[«any»] ¦ «sequence»[«small»] ¦ «sequence»[«bound»:«bound»] ¦ «sequence»[«bound»:«bound»:«bound»]
  «str».«textTest»() ¦ «str».«textChange»() ¦ «str».«textWith»(«str») ¦ «str».«textWith»(«any»)
  «str».«textSearch»(«str», «bound», «bound») ¦ «str».«textPad»(«small», «str») ¦ «str».zfill(«small»)
  «str».replace(«str», «str», «small») ¦ «str».split(«str», «small») ¦ «str».rsplit(None, «small»)
  ((v := «list»).«listMethod»(«any»), v) ¦ ((v := «list»).insert(«small», 9), v) ¦ ((v := «list»).sort(), v)
  ((v := «dict»).«dictMethod»(«any»), v) ¦ ((v := «dict»).«dictMethod»(«any», 0), v) ¦ «dict»[«any»]
  sorted(«set».«setMethod»(«range»)) ¦ sorted(«set» «arithmetic» «set») ¦ «set» «comparison» «set»
  «decimal» + «decimal» ¦ «decimal» * «decimal» ¦ «decimal» «arithmetic» «int» ¦ round(«decimal», «small»)
  format(«int», "«spec»") ¦ format(«float», "«spec»") ¦ f"{«number»:«spec»}" ¦ "{:«spec»}".format(«any»)
  "«percent»" % «number» ¦ "<«percent»>" % («any»,)
`);

export const PRELUDE = 'from decimal import Decimal as D\nINF = float("inf")';

export function randomCall({ fill }) {
  const hole = (name) => fill(HOLES[name], hole);
  const call = fill(CALLS, hole);
  // A NaN's hash is its address.
  return call === "hash(float('nan'))" ? "pass" : `print(ascii(${call}))`;
}
