export { builtins } from "./builtins/builtins.ts";
export { ELLIPSIS } from "./builtins/singletons.ts";
export { BuiltinType, typeOf } from "./builtins/type.ts";
export { toInteger, toReal, toSize, toText } from "./calls/arguments.ts";
export { atOnce, call, callMethod, callMethodOrSuspend, callOrSuspend, mergeKeywords, settle } from "./calls/call.ts";
export { entryOf, MethodSite } from "./calls/direct.ts";
export { Fn } from "./calls/function.ts";
export { ShioModule } from "./calls/module.ts";
export { Dict, mergeInto, Struct } from "./collections/dict.ts";
export { Range } from "./collections/range.ts";
export { List, Tuple } from "./collections/sequences.ts";
export { ShioSet } from "./collections/set.ts";
export { Slice } from "./collections/slice.ts";
export { ambient, type World } from "./core/ambient.ts";
export { defineMethods, type MethodTable } from "./core/definitions.ts";
export { type HashKey, type Operator, type Ordering, ShioObject } from "./core/object.ts";
export { type Steps, Task, Wait, waitFor } from "./core/suspension.ts";
export { ShioType } from "./core/type.ts";
export type { Json, Keywords, Value } from "./core/value.ts";
export { decode, encode, Opaque } from "./crossing/encoding.ts";
export { copy, fromHost, toHost } from "./crossing/host.ts";
export { CivilDate, DateTime } from "./dates/moments.ts";
export { Decimal } from "./decimal/decimal.ts";
export {
  caught,
  Exception,
  type ExceptionName,
  ExceptionType,
  exceptions,
  fail,
  matches,
  toRaised,
} from "./errors/exception.ts";
export { checkItemCount } from "./errors/limits.ts";
export { format } from "./formatting/format.ts";
export {
  drain,
  generator,
  iterate,
  iterateOrSuspend,
  leavingGenerator,
  ShioIterator,
  toArray,
  unpack,
  unpackStarred,
  walk,
} from "./iteration/iterator.ts";
export { type JsonHooks, parseJson } from "./json/read.ts";
export { toPlainJson } from "./json/write.ts";
export { loadStandardModule, standardModuleNames } from "./modules/library.ts";
export { starNames } from "./modules/stars.ts";
export { Float } from "./numbers/float.ts";
export { fromBig, type Int, truncateToInt } from "./numbers/int.ts";
export { deleteItem, getAttribute, getItem, getSlice, length, setItem, typeName } from "./operators/access.ts";
export {
  add,
  addInPlace,
  augment,
  bitAnd,
  bitOr,
  bitXor,
  div,
  floorDiv,
  invert,
  mod,
  mul,
  neg,
  pos,
  pow,
  shiftLeft,
  shiftRight,
  sub,
} from "./operators/arithmetic.ts";
export {
  contains,
  containsOrSuspend,
  equals,
  greaterEqual,
  greaterThan,
  identical,
  lessEqual,
  lessThan,
  truthy,
} from "./operators/comparison.ts";
export { isCallable, refuseAttribute } from "./operators/fields.ts";
export { flattened } from "./text/code-points.ts";
export { ascii, repr, str } from "./text/repr.ts";
