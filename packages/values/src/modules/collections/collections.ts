import { BuiltinType, byName } from "../../builtins/type.ts";
import { dictType } from "../../builtins/types.ts";
import { toSize } from "../../calls/arguments.ts";
import { defineFunctions } from "../../calls/function.ts";
import { dictFromKeys, dictMethods } from "../../collections/dict.ts";
import { variadic } from "../../core/definitions.ts";
import type { Keywords, Value } from "../../core/value.ts";
import { toArray } from "../../iteration/iterator.ts";
import { Counter, counterMethods } from "./counter.ts";
import { Deque, dequeMethods } from "./deque.ts";
import { DefaultDict, OrderedDict, orderedDictMethods } from "./dicts.ts";
import { namedTupleType } from "./named-tuple.ts";

const types = byName(
  new BuiltinType("collections.Counter", {
    base: dictType,
    methods: counterMethods,
    construct: [
      "[iterable]?, /, **keywords",
      variadic((source: Value | undefined, named: Keywords) => new Counter().update(source, named)),
    ],
  }),
  new BuiltinType("collections.defaultdict", {
    base: dictType,
    methods: dictMethods,
    construct: [
      "default_factory?, [iterable]?, /, **keywords",
      variadic((factory: Value | undefined, source: Value | undefined, named: Keywords) =>
        new DefaultDict(factory ?? null).update(source, named),
      ),
    ],
  }),
  new BuiltinType("collections.OrderedDict", {
    base: dictType,
    methods: orderedDictMethods,
    construct: [
      "[iterable]?, /, **keywords",
      variadic((source: Value | undefined, named: Keywords) => new OrderedDict().update(source, named)),
    ],
    statics: defineFunctions({
      "fromkeys([iterable], value?)": (keys, item) => new OrderedDict().update(dictFromKeys(keys, item)),
    }),
  }),
  new BuiltinType("collections.deque", {
    methods: dequeMethods,
    construct: [
      "[iterable]?, maxlen?",
      (source = "", most = null) => new Deque(toArray(source), most === null ? null : toSize(most)),
    ],
  }),
);

export const members = [
  ...types,
  ...defineFunctions({ "namedtuple(typename, [field_names], *, [defaults]?)": namedTupleType }),
];
