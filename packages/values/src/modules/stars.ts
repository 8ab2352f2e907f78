// A program is checked before any module loads, so the names are listed here. A test holds them to the modules.

const STAR_NAMES: Record<string, string> = {
  bisect: "bisect bisect_left bisect_right insort insort_left insort_right",
  collections: "Counter OrderedDict defaultdict deque namedtuple",
  copy: "copy deepcopy",
  csv: "DictReader DictWriter Error QUOTE_ALL QUOTE_MINIMAL QUOTE_NONE QUOTE_NONNUMERIC reader writer",
  datetime: "MAXYEAR MINYEAR UTC date datetime time timedelta timezone tzinfo",
  decimal: `Decimal DecimalException DivisionByZero InvalidOperation Overflow ROUND_05UP ROUND_CEILING
    ROUND_DOWN ROUND_FLOOR ROUND_HALF_DOWN ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP`,
  difflib: "SequenceMatcher get_close_matches unified_diff",
  functools: "cmp_to_key partial reduce",
  heapq: "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
  io: "StringIO",
  itertools: `accumulate chain combinations combinations_with_replacement compress count cycle dropwhile
    filterfalse groupby islice pairwise permutations product repeat starmap takewhile tee zip_longest`,
  json: "JSONDecodeError dumps loads",
  math: `acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist e erf erfc exp
    exp2 expm1 fabs factorial floor fmod frexp fsum gamma gcd hypot inf isclose isfinite isinf isnan
    isqrt lcm ldexp lgamma log log10 log1p log2 modf nan nextafter perm pi pow prod radians remainder
    sin sinh sqrt tan tanh tau trunc ulp`,
  operator: `abs add and_ attrgetter contains eq floordiv ge getitem gt index invert is_ is_not itemgetter le
    lshift lt mod mul ne neg not_ or_ pos pow rshift sub truediv truth xor`,
  re: `A ASCII DOTALL I IGNORECASE M MULTILINE Match NOFLAG Pattern S U UNICODE VERBOSE X compile error
    escape findall finditer fullmatch match search split sub subn`,
  statistics: `StatisticsError fmean geometric_mean mean median median_high median_low mode multimode pstdev
    pvariance quantiles stdev variance`,
  string: `ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits octdigits printable
    punctuation whitespace`,
  textwrap: "dedent indent",
  unicodedata: "category combining decimal is_normalized lookup name normalize",
  zoneinfo: "ZoneInfo ZoneInfoNotFoundError",
};

/** What `from module import *` brings; undefined unless it is one of Python's standard modules. */
export function starNames(module: string): string[] | undefined {
  return Object.hasOwn(STAR_NAMES, module) ? STAR_NAMES[module]?.split(/\s+/) : undefined;
}
