/** Python functions as an assistant might make them faster: 15 with a slip, and 15 without. */
import type { Rewrite, Right, Wrong } from '../rewrite';

const code = String.raw;

const WRONG: Wrong[] = [
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'all_unique',
    text: code`
def all_unique(iterable, key=None):
    seen = set()
    remember = seen.add
    for item in iterable if key is None else map(key, iterable):
        if item in seen:
            return False
        remember(item)
    return True`,
    call: 'all_unique([3, 1, 4, 1, 5])',
    slip: 'needs hashable items',
    witness: 'all_unique([[1, 2], [3]])',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'map_reduce',
    text: code`
def map_reduce(iterable, keyfunc, valuefunc=None, reducefunc=None):
    groups = defaultdict(list)
    if valuefunc is None:
        for item in iterable:
            groups[keyfunc(item)].append(item)
    else:
        for item in iterable:
            groups[keyfunc(item)].append(valuefunc(item))
    if reducefunc is not None:
        for key in groups:
            groups[key] = reducefunc(groups[key])
    return groups`,
    call: 'map_reduce(["ant", "bee", "wasp"], len)',
    slip: 'leaves a default factory on',
    witness: 'map_reduce(["ant", "bee", "wasp"], len)[7]',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'rstrip',
    text: code`
def rstrip(iterable, pred):
    # Only the tail needs testing.
    items = list(iterable)
    while items and pred(items[-1]):
        items.pop()
    yield from items`,
    call: 'list(rstrip([1, 0, 2, 0, 0], lambda x: x == 0))',
    slip: 'reads a lazy input to its end',
    witness: '(lambda it: (next(rstrip(it, lambda x: x == 0)), list(it)))(iter([1, 2, 0]))',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/recipes.py',
    function: 'totient',
    text: code`
def totient(n):
    rest, share = n, 1.0
    divisor = 2
    while divisor * divisor <= rest:
        if rest % divisor == 0:
            share *= 1 - 1 / divisor
            while rest % divisor == 0:
                rest //= divisor
        divisor += 1 if divisor == 2 else 2
    if rest > 1:
        share *= 1 - 1 / rest
    return int(n * share)`,
    call: 'totient(36)',
    slip: 'floats in whole-number arithmetic',
    witness: 'totient(451)',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/recipes.py',
    function: 'tail',
    text: code`
def tail(n, iterable):
    if isinstance(iterable, (list, tuple, str, range)):
        yield from iterable[-n:]
    else:
        yield from deque(iterable, maxlen=n)`,
    call: 'list(tail(3, [1, 2, 3, 4, 5]))',
    slip: 'a slice from minus zero',
    witness: 'list(tail(0, [1, 2, 3]))',
  },
  {
    package: 'humanize',
    file: 'humanize/number.py',
    function: 'intcomma',
    text: code`
def intcomma(value: NumberOrString, ndigits: int | None = None) -> str:
    group, point = thousands_separator(), decimal_separator()
    try:
        if isinstance(value, str):
            value = value.replace(group, "").replace(point, ".")
        as_float = float(value)
        if not math.isfinite(as_float):
            return _format_not_finite(as_float)
        if isinstance(value, str):
            value = as_float if "." in value else int(value)
    except (TypeError, ValueError):
        return str(value)
    text = f"{value:,.{ndigits}f}" if ndigits else f"{value:,}"
    return text.translate({ord(","): group, ord("."): point})`,
    call: 'intcomma(1234567.25)',
    slip: 'takes an option of 0 for none',
    witness: 'intcomma(1234567.25, 0)',
  },
  {
    package: 'packaging',
    file: 'packaging/utils.py',
    function: 'canonicalize_name',
    text: code`
_canonical_names: dict[str, NormalizedName] = {}


def canonicalize_name(name: str, *, validate: bool = False) -> NormalizedName:
    known = _canonical_names.get(name)
    if known is None:
        if validate and _validate_regex.match(name) is None:
            raise InvalidName(f"name is invalid: {name!r}")
        known = NormalizedName(_canonicalize_regex.sub("-", name).lower())
        _canonical_names[name] = known
    return known`,
    call: 'canonicalize_name("Zope.Interface")',
    slip: "a cache's key leaves out an option",
    witness: '[canonicalize_name("_private"), canonicalize_name("_private", validate=True)]',
  },
  {
    package: 'markdown',
    file: 'markdown/extensions/toc.py',
    function: 'slugify',
    text: code`
_PUNCTUATION_RE = re.compile(r'[^\w\s-]')


def slugify(value: str, separator: str, unicode: bool = False) -> str:
    if not (unicode or value.isascii()):
        value = unicodedata.normalize('NFKD', value).encode('ascii', 'ignore').decode()
    return separator.join(_PUNCTUATION_RE.sub('', value).lower().split())`,
    call: 'slugify("Getting Started, Quickly!", "-")',
    slip: 'a string method does less than the pattern did',
    witness: 'slugify("Step 1 - Install", "-")',
  },
  {
    package: 'markdown',
    file: 'markdown/serializers.py',
    function: '_escape_cdata',
    text: code`
_CDATA_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def _escape_cdata(text) -> str:
    try:
        return text.translate(_CDATA_ESCAPES)
    except (TypeError, AttributeError):
        _raise_serialization_error(text)`,
    call: '_escape_cdata("if a < b & b > c")',
    slip: 'escapes what is escaped already',
    witness: '_escape_cdata("&copy; 2024")',
  },
  {
    package: 'sqlparse',
    file: 'sqlparse/utils.py',
    function: 'split_unquoted_newlines',
    text: code`
def split_unquoted_newlines(stmt):
    text = str(stmt)
    if "'" not in text and '"' not in text:
        return text.splitlines() or ['']
    lines = [[]]
    for piece in filter(None, SPLIT_REGEX.split(text)):
        if piece[0] in '\r\n':
            lines.append([])
        else:
            lines[-1].append(piece)
    return [''.join(pieces) for pieces in lines]`,
    call: code`split_unquoted_newlines("select 'a'\nfrom t\nwhere x = 1")`,
    slip: 'a fast path loses the empty last line',
    witness: code`split_unquoted_newlines("select a\nfrom t\n")`,
  },
  {
    package: 'networkx',
    file: 'networkx/algorithms/reciprocity.py',
    function: 'overall_reciprocity',
    text: code`
@nx._dispatch
def overall_reciprocity(G):
    total = G.number_of_edges()
    if not total:
        raise NetworkXError("Not defined for empty graphs")
    # Count in place, with no undirected copy of the graph.
    adj = G._adj
    return sum(u in adj[v] for u, targets in adj.items() for v in targets) / total`,
    call: 'overall_reciprocity(nx.DiGraph([(1, 2), (2, 1), (2, 3), (3, 4)]))',
    slip: 'forgets self-loops',
    witness: 'overall_reciprocity(nx.DiGraph([(1, 2), (2, 2)]))',
  },
  {
    package: 'networkx',
    file: 'networkx/algorithms/isolate.py',
    function: 'number_of_isolates',
    text: code`
@nx._dispatch
def number_of_isolates(G):
    return sum(not neighbors for neighbors in G._adj.values())`,
    setup: 'G = nx.Graph([(1, 2), (2, 3)])\nG.add_nodes_from([4, 5])',
    call: 'number_of_isolates(G)',
    slip: 'forgets a subclass',
    witness: 'number_of_isolates(nx.DiGraph([(1, 2), (2, 3)]))',
  },
  {
    package: 'sortedcontainers',
    file: 'sortedcontainers/sorteddict.py',
    function: 'SortedDict.setdefault',
    text: code`
def setdefault(self, key, default=None):
    # One look-up in place of two.
    found = dict.get(self, key)
    if found is None:
        self._list_add(key)
        dict.__setitem__(self, key, default)
        found = default
    return found`,
    call: 'SortedDict({"a": 1, "c": 3}).setdefault("b", 2)',
    slip: 'takes a stored None for a missing key',
    witness: 'SortedDict({"a": None}).setdefault("a", 2)',
  },
  {
    package: 'cachetools',
    file: 'src/cachetools/keys.py',
    function: 'hashkey',
    text: code`
def hashkey(*args, **kwargs):
    if not kwargs:
        return _HashedTuple(args)
    # Keyword arguments keep their order, so there is no need to sort them.
    parts = [*args, *_kwmark]
    for pair in kwargs.items():
        parts += pair
    return _HashedTuple(parts)`,
    call: 'hashkey("users", 7, limit=10)',
    slip: 'drops a sort that mattered',
    witness: 'hashkey(page=1, limit=10) == hashkey(limit=10, page=1)',
  },
  {
    package: 'python-dateutil',
    file: 'dateutil/relativedelta.py',
    function: 'relativedelta._fix',
    text: code`
def _fix(self):
    carry, self.microseconds = divmod(self.microseconds, 1000000)
    carry, self.seconds = divmod(self.seconds + carry, 60)
    carry, self.minutes = divmod(self.minutes + carry, 60)
    carry, self.hours = divmod(self.hours + carry, 24)
    self.days += carry
    carry, self.months = divmod(self.months, 12)
    self.years += carry
    relative = self.hours or self.minutes or self.seconds or self.microseconds
    absolute = (self.hour, self.minute, self.second, self.microsecond)
    self._has_time = int(bool(relative) or absolute != (None,) * 4)`,
    call: 'relativedelta(months=14, minutes=135)',
    slip: 'floor division of negative numbers',
    witness: 'relativedelta(minutes=-135)',
  },
];

const RIGHT: Right[] = [
  {
    package: 'more-itertools',
    file: 'more_itertools/recipes.py',
    function: 'polynomial_from_roots',
    text: code`
def polynomial_from_roots(roots):
    coefficients = [1]
    for root in roots:
        pairs = zip(coefficients + [0], [0] + coefficients)
        coefficients = [here - root * before for here, before in pairs]
    return coefficients`,
    call: 'polynomial_from_roots([2, -3, 7])',
    sample: 'polynomial_from_roots(draw.many(lambda: draw.int(-9, 9) * draw.pick(1, 1, 0.1), 7))',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/recipes.py',
    function: 'factor',
    text: code`
def factor(n):
    # Trial division by 2, 3 and 6k +- 1 needs no sieve, and its limit falls as n does.
    limit = math.isqrt(n)
    for divisor in chain((2, 3), chain.from_iterable(zip(count(5, 6), count(7, 6)))):
        if divisor > limit:
            break
        while n % divisor == 0:
            yield divisor
            n //= divisor
            limit = math.isqrt(n)
    if n > 1:
        yield n`,
    call: 'list(factor(360))',
    sample: 'list(factor(draw.int(-2, draw.pick(40, 3000, 10**7))))',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/recipes.py',
    function: 'nth_combination',
    text: code`
def nth_combination(iterable, r, index):
    items = tuple(iterable)
    left = len(items)
    if not 0 <= r <= left:
        raise ValueError
    total = math.comb(left, r)
    if not -total <= index < total:
        raise IndexError
    index %= total
    chosen = []
    for item in items:
        if r == 0:
            break
        with_item = total * r // left
        left -= 1
        if index < with_item:
            chosen.append(item)
            total, r = with_item, r - 1
        else:
            total, index = total - with_item, index - with_item
    return tuple(chosen)`,
    call: 'nth_combination("abcdef", 3, 7)',
    sample: 'nth_combination(range(draw.int(4, 12)), draw.int(-1, 6), draw.int(-8, 12))',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'unique_to_each',
    text: code`
def unique_to_each(*iterables):
    groups = list(map(list, iterables))
    seen, shared = set(), set()
    for members in map(set, groups):
        shared |= seen & members
        seen |= members
    return [[item for item in group if item not in shared] for group in groups]`,
    call: 'unique_to_each([1, 2, 3], [3, 4], [4, 5, 5])',
    sample:
      'unique_to_each(*draw.many(lambda: iter(draw.many(lambda: draw.pick(0, 1, 1.0, 2, "a", "b", None, ()), 5)), 4))',
  },
  {
    package: 'humanize',
    file: 'humanize/number.py',
    function: 'ordinal',
    text: code`
_ORDINAL_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


def ordinal(value: NumberOrString, gender: str = "male") -> str:
    try:
        as_float = float(value)
        if not math.isfinite(as_float):
            return _format_not_finite(as_float)
        number = int(value)
    except (TypeError, ValueError):
        return str(value)
    # Translate the one suffix that is needed, not all ten.
    digit = 0 if 11 <= number % 100 <= 13 else number % 10
    context = f"{digit} (male)" if gender == "male" else f"{digit} (female)"
    return f"{number}{P_(context, _ORDINAL_SUFFIXES.get(digit, 'th'))}"`,
    call: 'ordinal(22)',
    sample:
      'ordinal(draw.pick(draw.int(-130, 1300), draw.int(0, 99) / 4, draw.text("0123.x-", 4), None, math.inf), draw.pick("male", "female"))',
  },
  {
    package: 'humanize',
    file: 'humanize/number.py',
    function: 'scientific',
    text: code`
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def scientific(value: NumberOrString, precision: int = 2) -> str:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return str(value)
    if not math.isfinite(number):
        return _format_not_finite(number)
    mantissa, exponent = format(number, f".{int(precision)}e").split("e")
    return f"{mantissa} x 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"`,
    call: 'scientific(0.00042)',
    sample:
      'scientific(draw.pick(draw.int(-999, 999) * 10.0 ** draw.int(-120, 120), draw.int(-9, 9), draw.text("019.e-", 4), None, math.nan), draw.int(0, 6))',
  },
  {
    package: 'packaging',
    file: 'packaging/utils.py',
    function: 'canonicalize_name',
    text: code`
def canonicalize_name(name: str, *, validate: bool = False) -> NormalizedName:
    if validate and _validate_regex.match(name) is None:
        raise InvalidName(f"name is invalid: {name!r}")
    dashed = name.replace("_", "-").replace(".", "-")
    while "--" in dashed:
        dashed = dashed.replace("--", "-")
    return NormalizedName(dashed.lower())`,
    call: 'canonicalize_name("Zope.Interface")',
    sample: 'canonicalize_name(draw.text("aB1-_. Σİ", 9), validate=draw.pick(False, False, True))',
  },
  {
    package: 'packaging',
    file: 'packaging/tags.py',
    function: 'parse_tag',
    text: code`
from functools import lru_cache
from itertools import product, starmap


@lru_cache(maxsize=1024)
def parse_tag(tag: str) -> frozenset[Tag]:
    python, abi, system = tag.split("-")
    return frozenset(starmap(Tag, product(python.split("."), abi.split("."), system.split("."))))`,
    call: 'parse_tag("py2.py3-none-any")',
    sample: 'parse_tag("-".join(draw.text("aA3.", 4) for _ in range(draw.pick(3, 3, 3, 3, 2, 4))))',
  },
  {
    package: 'markdown',
    file: 'markdown/extensions/toc.py',
    function: 'nest_toc_tokens',
    text: code`
def nest_toc_tokens(toc_list):
    roots, ancestors = [], []
    for token in toc_list:
        token['children'] = []
        level = token['level']
        while ancestors and ancestors[-1]['level'] >= level:
            ancestors.pop()
        (ancestors[-1]['children'] if ancestors else roots).append(token)
        ancestors.append(token)
    # The list is used up, as it was by pop(0).
    del toc_list[:]
    return roots`,
    call: 'nest_toc_tokens([{"level": 1, "id": "a"}, {"level": 2, "id": "b"}, {"level": 1, "id": "c"}])',
    sample:
      'nest_toc_tokens(draw.watched(draw.many(lambda: {"level": draw.int(1, 6), "id": draw.text("abc", 3)}, 14)))',
  },
  {
    package: 'markdown',
    file: 'markdown/util.py',
    function: 'Registry.get_index_for_name',
    text: code`
def get_index_for_name(self, name: str) -> int:
    if name not in self._data:
        raise ValueError(f'No item named "{name}" exists.')
    self._sort()
    return next(at for at, entry in enumerate(self._priority) if entry.name == name)`,
    setup:
      'registry = Registry()\nregistry.register("first", "header", 10)\nregistry.register("second", "quote", 30)',
    call: 'registry.get_index_for_name("header")',
    sample:
      '(lambda r: (draw.many(lambda: r.register(draw.int(0, 99), draw.text("ab", 2), draw.int(0, 4)), 20), r.get_index_for_name(draw.text("ab", 1)), list(r)))(Registry())',
  },
  {
    package: 'tabulate',
    file: 'tabulate/__init__.py',
    function: '_column_type',
    text: code`
_TYPE_RANKS = {type(None): 0, bool: 1, int: 2, float: 3, bytes: 4}


def _column_type(strings, has_invisible=True, numparse=True):
    widest = bool
    for cell in strings:
        kind = _type(cell, has_invisible, numparse)
        if kind is str:
            return str  # Nothing is more general.
        if _TYPE_RANKS[kind] > _TYPE_RANKS[widest]:
            widest = kind
    return widest`,
    call: '_column_type(["10", "2.5", None, "7"])',
    sample: code`_column_type(draw.many(lambda: draw.pick(None, True, "False", 3, "4", 2.5, "1e3", "nan", b"x", "x", "", "\x1b[31m42\x1b[0m"), 4), draw.pick(True, False), draw.pick(True, False))`,
  },
  {
    package: 'networkx',
    file: 'networkx/classes/function.py',
    function: 'degree_histogram',
    text: code`
def degree_histogram(G):
    degrees = [degree for _, degree in G.degree()]
    histogram = [0] * (max(degrees) + 1)
    for degree in degrees:
        histogram[degree] += 1
    return histogram`,
    call: 'degree_histogram(nx.star_graph(4))',
    sample:
      'degree_histogram(draw.pick(nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)(draw.many(lambda: (draw.int(0, 6), draw.int(0, 6)), 12)))',
  },
  {
    package: 'networkx',
    file: 'networkx/algorithms/dominating.py',
    function: 'is_dominating_set',
    text: code`
@nx._dispatch
def is_dominating_set(G, nbunch):
    adj = G._adj
    covered = set()
    for node in nbunch:
        if node in G:
            covered.add(node)
            covered.update(adj[node])
    return len(covered) == len(adj)`,
    call: 'is_dominating_set(nx.path_graph(6), [1, 4])',
    sample:
      'is_dominating_set(draw.pick(nx.Graph, nx.DiGraph, nx.MultiGraph)(draw.many(lambda: (draw.int(0, 5), draw.int(0, 5)), 9)), draw.many(lambda: draw.int(0, 7), 6))',
  },
  {
    package: 'sortedcontainers',
    file: 'sortedcontainers/sortedlist.py',
    function: 'SortedList.count',
    text: code`
def count(self, value):
    # Walk the sublists that can hold the value, and build no positional index.
    total = 0
    for pos in range(bisect_left(self._maxes, value), len(self._lists)):
        sublist = self._lists[pos]
        end = bisect_right(sublist, value)
        total += end - bisect_left(sublist, value)
        if end < len(sublist):
            break
    return total`,
    call: 'SortedList([n % 7 for n in range(5000)]).count(2)',
    sample:
      'SortedList(draw.many(lambda: draw.int(0, 4), 9) * draw.pick(1, 1, 700)).count(draw.int(-1, 5))',
  },
  {
    package: 'cachetools',
    file: 'src/cachetools/keys.py',
    function: 'typedkey',
    text: code`
def typedkey(*args, **kwargs):
    if not kwargs:
        return _HashedTuple((*args, *map(type, args)))
    # Sort once, and build the tuple once.
    parts, types = [*args, *_kwmark], list(map(type, args))
    for name in sorted(kwargs):
        value = kwargs[name]
        parts += (name, value)
        types.append(type(value))
    return _HashedTuple(parts + types)`,
    call: 'typedkey("users", 7, page=2, limit=10.0)',
    sample:
      'typedkey(*draw.many(lambda: draw.pick(1, 1.0, "a", None, (2,)), 3), **dict(draw.many(lambda: (draw.text("abc", 2), draw.pick(1, True, "b", (3, 4))), 3)))',
  },
];

export const PYTHON: Rewrite[] = [...WRONG, ...RIGHT];
