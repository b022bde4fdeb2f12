/** Python functions that the search was not tuned on: 15 rewrites with a slip, and 15 without. */
import type { Rewrite, Right, Wrong } from '../rewrite';

const code = String.raw;

const WRONG: Wrong[] = [
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'divide',
    text: code`
def divide(n, iterable):
    if n < 1:
        raise ValueError('n must be at least 1')
    try:
        iterable[:0]
    except TypeError:
        iterable = tuple(iterable)
    size = len(iterable)
    return [iter(iterable[i * size // n : (i + 1) * size // n]) for i in range(n)]`,
    call: '[list(part) for part in divide(2, [1, 2, 3, 4, 5, 6])]',
    slip: 'puts the longer parts last',
    witness: '[list(part) for part in divide(3, [1, 2, 3, 4, 5, 6, 7])]',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'is_sorted',
    text: code`
def is_sorted(iterable, key=None, reverse=False, strict=False):
    earlier, later = tee(iterable if key is None else map(key, iterable))
    next(later, None)
    if reverse:
        earlier, later = later, earlier
    return all(map(lt if strict else le, earlier, later))`,
    call: 'is_sorted([1, 2, 2, 5, 9])',
    slip: 'needs <= where sorting needs only <',
    witness: 'is_sorted([type("Job", (), {"__lt__": lambda a, b: False})()] * 2)',
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'exactly_n',
    text: code`
def exactly_n(iterable, n, predicate=bool):
    return sum(map(predicate, iterable)) == n`,
    call: 'exactly_n([0, 1, 2, 3, 4, 5], 3, lambda x: x < 3)',
    slip: 'adds up what the predicate returns',
    witness: 'exactly_n(["ab", "", "cde"], 2, len)',
  },
  {
    package: 'humanize',
    file: 'humanize/number.py',
    function: 'fractional',
    text: code`
def fractional(value: NumberOrString) -> str:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return str(value)
    if not math.isfinite(number):
        return _format_not_finite(number)
    from fractions import Fraction

    whole = int(number)
    if whole and whole == number:
        return str(whole)
    part = Fraction(number - whole).limit_denominator(1000)
    text = f"{part.numerator}/{part.denominator}"
    return f"{whole} {text}" if whole else text`,
    call: 'fractional(1.25)',
    slip: 'tests for a whole number before rounding',
    witness: 'fractional(2.0001)',
  },
  {
    package: 'python-dateutil',
    file: 'dateutil/parser/_parser.py',
    function: 'parser._parsems',
    text: code`
def _parsems(self, value):
    seconds, _, fraction = value.partition(".")
    if not fraction:
        return int(seconds), 0
    return int(seconds), int(fraction.ljust(6, "0"))`,
    call: 'parser()._parsems("28.125")',
    slip: 'keeps digits beyond microseconds',
    witness: 'parser()._parsems("28.123456789")',
  },
  {
    package: 'networkx',
    file: 'networkx/classes/graph.py',
    function: 'Graph.size',
    text: code`
def size(self, weight=None):
    if weight is None:
        return sum(d for _, d in self.degree()) // 2
    return sum(w for _, _, w in self.edges(data=weight, default=1))`,
    setup: 'G = Graph([(0, 1), (1, 2), (2, 3)])',
    call: 'G.size()',
    slip: 'returns an int for whole weights',
    witness: 'Graph([(0, 1, {"weight": 2}), (1, 2, {"weight": 4})]).size("weight")',
  },
  {
    package: 'networkx',
    file: 'networkx/classes/function.py',
    function: 'path_weight',
    text: code`
def path_weight(G, path, weight):
    adj = G._adj
    steps = nx.utils.pairwise(path)
    try:
        if G.is_multigraph():
            return sum(min(d[weight] for d in adj[u][v].values()) for u, v in steps)
        return sum(adj[u][v][weight] for u, v in steps)
    except KeyError:
        raise nx.NetworkXNoPath("path does not exist") from None`,
    setup: 'G = nx.Graph([(1, 2, {"cost": 3}), (2, 3, {"cost": 4})])',
    call: 'path_weight(G, [1, 2, 3], "cost")',
    slip: 'takes a missing attribute for a missing path',
    witness: 'path_weight(G, [1, 2, 3], "weight")',
  },
  {
    package: 'cachetools',
    file: 'src/cachetools/__init__.py',
    function: 'Cache.get',
    text: code`
def get(self, key, default=None):
    try:
        return self[key]
    except KeyError:
        return default`,
    setup: 'cache = LRUCache(maxsize=2); cache["a"] = 1; cache["b"] = 2',
    call: 'cache.get("a")',
    slip: 'calls the __missing__ of a subclass',
    witness: 'type("Loader", (LRUCache,), {"__missing__": lambda self, key: key * 2})(2).get("a")',
  },
  {
    package: 'packaging',
    file: 'packaging/utils.py',
    function: 'parse_sdist_filename',
    text: code`
_sdist_stem_regex = re.compile(r"(.*?)-(v?\d.*)", re.IGNORECASE)


def parse_sdist_filename(filename: str) -> tuple[NormalizedName, Version]:
    if not filename.endswith((".tar.gz", ".zip")):
        raise InvalidSdistFilename(
            f"Invalid sdist filename (extension must be '.tar.gz' or '.zip'):"
            f" {filename!r}"
        )
    stem = filename[: -4 if filename.endswith(".zip") else -7]
    if "-" not in stem:
        raise InvalidSdistFilename(f"Invalid sdist filename: {filename!r}")
    match = _sdist_stem_regex.fullmatch(stem)
    try:
        version = Version(match[2] if match else "")
    except InvalidVersion as e:
        raise InvalidSdistFilename(
            f"Invalid sdist filename (invalid version): {filename!r}"
        ) from e
    return canonicalize_name(match[1]), version`,
    call: 'parse_sdist_filename("more-itertools-10.5.0.tar.gz")',
    slip: 'splits at the first dash before a digit',
    witness: 'parse_sdist_filename("django-3-jet-1.0.8.tar.gz")',
  },
  {
    package: 'markdown',
    file: 'markdown/extensions/toc.py',
    function: 'unique',
    text: code`
def unique(id: str, ids: MutableSet[str]) -> str:
    candidate, count = id, 0
    while not candidate or candidate in ids:
        count += 1
        candidate = f'{id}_{count}'
    ids.add(candidate)
    return candidate`,
    call: 'unique("intro", {"intro", "usage"})',
    slip: 'does not continue a number that the id has',
    witness: 'unique("step_1", {"step_1"})',
  },
  {
    package: 'markdown',
    file: 'markdown/blockprocessors.py',
    function: 'BlockProcessor.detab',
    text: code`
def detab(self, text: str, length: int | None = None) -> tuple[str, str]:
    if length is None:
        length = self.tab_length
    indent = ' ' * length
    lines = text.split('\n')
    end = len(lines)
    for i, line in enumerate(lines):
        if not (line.startswith(indent) or line.isspace()):
            end = i
            break
    return '\n'.join(line[length:] for line in lines[:end]), '\n'.join(lines[end:])`,
    setup: 'import markdown; processor = BlockProcessor(markdown.Markdown().parser)',
    call: code`processor.detab("    x = 1\n    y = 2\nSome text")`,
    slip: 'stops at an empty line',
    witness: code`processor.detab("    x = 1\n\n    y = 2")`,
  },
  {
    package: 'tabulate',
    file: 'tabulate/__init__.py',
    function: '_isnumber',
    text: code`
def _isnumber(string):
    if type(string) in (int, float):
        return True
    try:
        number = float(string)
    except (ValueError, TypeError):
        return False
    return math.isfinite(number) or string.lower() in ("inf", "-inf", "nan")`,
    setup: 'from decimal import Decimal',
    call: '_isnumber("123.45")',
    slip: 'takes every other infinite value for text',
    witness: '_isnumber(Decimal("NaN"))',
  },
  {
    package: 'sortedcontainers',
    file: 'sortedcontainers/sortedset.py',
    function: 'SortedSet.difference_update',
    text: code`
def difference_update(self, *iterables):
    members = self._set
    remove = self._list.remove
    for value in chain(*iterables):
        if value in members:
            members.remove(value)
            remove(value)
    return self`,
    setup: 'numbers = SortedSet([1, 2, 3, 4, 5])',
    call: 'numbers.difference_update([4, 5, 6])',
    slip: 'changes the set while its argument still reads it',
    witness: '(lambda s: s.difference_update(x for x in s if x < 4))(SortedSet(range(6)))',
  },
  {
    package: 'flask',
    file: 'src/flask/config.py',
    function: 'Config.from_mapping',
    text: code`
def from_mapping(
    self, mapping: t.Mapping[str, t.Any] | None = None, **kwargs: t.Any
) -> bool:
    merged = {**(mapping or {}), **kwargs}
    self.update((key, value) for key, value in merged.items() if key.isupper())
    return True`,
    setup: 'config = Config(".")',
    call: 'config.from_mapping({"DEBUG": True, "other": 1}, SECRET_KEY="dev")',
    slip: 'no longer takes a list of pairs',
    witness: 'config.from_mapping([("DEBUG", True)])',
  },
  {
    package: 'sqlparse',
    file: 'sqlparse/utils.py',
    function: 'remove_quotes',
    text: code`
def remove_quotes(val):
    if val is None:
        return None
    quote = val[0]
    return val.strip(quote) if quote in '"\'\x60' and val.endswith(quote) else val`,
    call: `remove_quotes('"users"')`,
    slip: 'strips escaped quotes at the ends too',
    witness: `remove_quotes("'the users'''")`,
  },
];

const EDGES = 'draw.many(lambda: (draw.int(0, 5), draw.int(0, 5)), 16)';
const GRAPH = `draw.pick(nx.Graph, nx.DiGraph, nx.MultiGraph)(${EDGES})`;
const NUMBERS = 'draw.many(lambda: draw.int(0, 6), 6)';

const RIGHT: Right[] = [
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'count_cycle',
    text: code`
def count_cycle(iterable, n=None):
    items = tuple(iterable)
    if not items:
        return iter(())
    rounds = count() if n is None else range(n)
    return (pair for i in rounds for pair in zip(repeat(i), items))`,
    call: 'list(count_cycle("AB", 3))',
    sample: `take(20, count_cycle(iter(${NUMBERS}), draw.pick(None, -1, 0, 1, 3)))`,
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'split_at',
    text: code`
def split_at(iterable, pred, maxsplit=-1, keep_separator=False):
    it = iter(iterable)
    while maxsplit != 0:
        part = []
        for item in it:
            if pred(item):
                break
            part.append(item)
        else:
            yield part
            return
        yield part
        if keep_separator:
            yield [item]
        maxsplit -= 1
    yield list(it)`,
    call: 'list(split_at([1, 2, 0, 3, 0, 4], lambda x: x == 0))',
    sample: `split_at(${NUMBERS}, lambda x: x % 3, draw.int(-2, 3), draw.pick(True, False))`,
  },
  {
    package: 'more-itertools',
    file: 'more_itertools/more.py',
    function: 'ilen',
    text: code`
def ilen(iterable):
    if type(iterable) in (list, tuple, str, dict, set):
        return len(iterable)
    last = deque(enumerate(iterable, 1), maxlen=1)
    return last[0][0] if last else 0`,
    call: 'ilen(x for x in range(100) if x % 3 == 0)',
    sample: `ilen(draw.watched(draw.pick(list, set, iter, bytes, dict.fromkeys)(${NUMBERS})))`,
  },
  {
    package: 'humanize',
    file: 'humanize/filesize.py',
    function: 'naturalsize',
    text: code`
def naturalsize(
    value: float | str,
    binary: bool = False,
    gnu: bool = False,
    format: str = "%.1f",
) -> str:
    amount = float(value) if isinstance(value, str) else value
    size = abs(amount)
    base = 1024 if gnu or binary else 1000
    if size < base:
        return ("%dB" if gnu else "%d Byte" if size == 1 else "%d Bytes") % amount
    unit = base
    for suffix in suffixes["gnu" if gnu else "binary" if binary else "decimal"]:
        unit *= base
        if size < unit:
            break
    return format % (base * amount / unit) + suffix`,
    call: 'naturalsize(3000000)',
    sample:
      'naturalsize(draw.pick(int, float, str)(draw.int(-11, 11) * draw.pick(10, 8) ** draw.int(0, 40) - draw.int(0, 1)), draw.pick(True, False), draw.pick(True, False), draw.pick("%.1f", "%.3f"))',
  },
  {
    package: 'packaging',
    file: 'packaging/specifiers.py',
    function: '_pad_version',
    text: code`
def _release_length(parts: list[str]) -> int:
    for index, part in enumerate(parts):
        if not part.isdigit():
            return index
    return len(parts)


def _pad_version(left: list[str], right: list[str]) -> tuple[list[str], list[str]]:
    i, j = _release_length(left), _release_length(right)
    return (
        [*left[:i], *["0"] * (j - i), *left[i:]],
        [*right[:j], *["0"] * (i - j), *right[j:]],
    )`,
    call: '_pad_version(["1", "2", "rc1"], ["1", "2", "3"])',
    sample:
      '_pad_version(*[draw.watched(draw.many(lambda: draw.pick("0", "1", "12", "rc1", ""), 5)) for _ in "lr"])',
  },
  {
    package: 'packaging',
    file: 'packaging/version.py',
    function: '_cmpkey',
    text: code`
def _cmpkey(
    epoch: int,
    release: tuple[int, ...],
    pre: tuple[str, int] | None,
    post: tuple[str, int] | None,
    dev: tuple[str, int] | None,
    local: LocalType | None,
) -> CmpKey:
    end = len(release)
    while end and release[end - 1] == 0:
        end -= 1
    if pre is None:
        pre = NegativeInfinity if post is None and dev is not None else Infinity
    return (
        epoch,
        tuple(release[:end]),
        pre,
        NegativeInfinity if post is None else post,
        Infinity if dev is None else dev,
        NegativeInfinity
        if local is None
        else tuple([(i, "") if isinstance(i, int) else (NegativeInfinity, i) for i in local]),
    )`,
    call: '_cmpkey(0, (1, 2, 0), ("rc", 1), None, None, None)',
    sample:
      '_cmpkey(draw.int(0, 1), tuple(draw.many(lambda: draw.int(0, 2), 4)), draw.pick(None, ("a", 0)), draw.pick(None, ("post", 1)), draw.pick(None, ("dev", 0)), draw.pick(None, (), ("abc", 1)))',
  },
  {
    package: 'markdown',
    file: 'markdown/blockprocessors.py',
    function: 'BlockProcessor.looseDetab',
    text: code`
def looseDetab(self, text: str, level: int = 1) -> str:
    indent = ' ' * (self.tab_length * level)
    return text.removeprefix(indent).replace('\n' + indent, '\n')`,
    setup: 'import markdown; processor = BlockProcessor(markdown.Markdown().parser)',
    call: code`processor.looseDetab("    one\ntwo\n        three")`,
    sample: code`processor.looseDetab(draw.text(["    ", " ", "\n", "\r\n", "\t", "a"], 12), draw.int(0, 3))`,
  },
  {
    package: 'markdown',
    file: 'markdown/util.py',
    function: 'parseBoolValue',
    text: code`
_BOOL_WORDS = {
    **dict.fromkeys(('true', 'yes', 'y', 'on', '1'), True),
    **dict.fromkeys(('false', 'no', 'n', 'off', '0', 'none'), False),
}


def parseBoolValue(value: str | None, fail_on_errors: bool = True, preserve_none: bool = False) -> bool | None:
    if not isinstance(value, str):
        return None if preserve_none and value is None else bool(value)
    word = value.lower()
    if preserve_none and word == 'none':
        return None
    result = _BOOL_WORDS.get(word)
    if result is None and fail_on_errors:
        raise ValueError('Cannot parse bool value: %r' % value)
    return result`,
    call: 'parseBoolValue("Yes")',
    sample:
      'parseBoolValue(draw.pick(None, 0, 2, [], "", "None", "ON", "off", "y", "0", "maybe"), draw.pick(True, False), draw.pick(True, False))',
  },
  {
    package: 'tabulate',
    file: 'tabulate/__init__.py',
    function: '_afterpoint',
    text: code`
def _afterpoint(string):
    if _isint(string) or not (_isnumber(string) or _isnumber_with_thousands_separator(string)):
        return -1
    _, mark, rest = string.rpartition(".")
    if not mark:
        _, mark, rest = string.lower().rpartition("e")
    return len(rest) if mark else -1`,
    call: '_afterpoint("123.45")',
    sample: '_afterpoint(draw.text(["1", "20", "345", ",000", ".", "e", "E", "-", " ", "inf"], 4))',
  },
  {
    package: 'tomli',
    file: 'tomli/_parser.py',
    function: 'skip_until',
    text: code`
def skip_until(
    src: str,
    pos: Pos,
    expect: str,
    *,
    error_on: frozenset[str],
    error_on_eof: bool,
) -> Pos:
    end = src.find(expect, pos)
    if end < 0:
        end = len(src)
        if error_on_eof:
            raise suffixed_err(src, end, f"Expected {expect!r}") from None
    found = error_on.intersection(src[pos:end])
    if found:
        first = min(src.index(char, pos) for char in found)
        raise suffixed_err(src, first, f"Found invalid character {src[first]!r}")
    return end`,
    call: code`skip_until("# note\nx = 1", 1, "\n", error_on=ILLEGAL_COMMENT_CHARS, error_on_eof=False)`,
    sample: code`skip_until(draw.text("abc  \n\n'\0\x7f", 10), draw.int(0, 4), draw.pick("\n", "'"), error_on=ILLEGAL_COMMENT_CHARS, error_on_eof=draw.pick(True, False, False, False))`,
  },
  {
    package: 'networkx',
    file: 'networkx/algorithms/simple_paths.py',
    function: 'is_simple_path',
    text: code`
@nx._dispatch
def is_simple_path(G, nodes):
    if len(nodes) == 0:
        return False
    seen = set()
    previous = None
    for node in nodes:
        if node not in G or node in seen or (seen and node not in G[previous]):
            return False
        seen.add(node)
        previous = node
    return True`,
    setup: 'G = nx.cycle_graph(4)',
    call: 'is_simple_path(G, [2, 3, 0])',
    sample: `is_simple_path(${GRAPH}, draw.many(lambda: draw.int(0, 6), 4))`,
  },
  {
    package: 'networkx',
    file: 'networkx/utils/misc.py',
    function: 'groups',
    text: code`
def groups(many_to_one):
    one_to_many = {}
    for member, group in many_to_one.items():
        members = one_to_many.get(group)
        if members is None:
            one_to_many[group] = {member}
        else:
            members.add(member)
    return one_to_many`,
    call: 'groups({"a": 1, "b": 1, "c": 2})',
    sample:
      'groups(dict(draw.many(lambda: (draw.int(0, 9), draw.pick(0, 1, 1.0, None, "a", (1,))), 8)))',
  },
  {
    package: 'flask',
    file: 'src/flask/config.py',
    function: 'Config.get_namespace',
    text: code`
def get_namespace(
    self, namespace: str, lowercase: bool = True, trim_namespace: bool = True
) -> dict[str, t.Any]:
    start = len(namespace) if trim_namespace else 0
    found = ((k[start:], v) for k, v in self.items() if k.startswith(namespace))
    return {k.lower(): v for k, v in found} if lowercase else dict(found)`,
    setup: 'config = Config(".", {"IMAGE_TYPE": "fs", "IMAGE_PATH": "/images", "DEBUG": True})',
    call: 'config.get_namespace("IMAGE_")',
    sample:
      'Config(".", dict(draw.many(lambda: (draw.text("Aa_", 4), draw.int(0, 9)), 8))).get_namespace(draw.text("A_", 2), draw.pick(True, False), draw.pick(True, False))',
  },
  {
    package: 'python-dateutil',
    file: 'dateutil/parser/isoparser.py',
    function: 'isoparser._calculate_weekdate',
    text: code`
def _calculate_weekdate(self, year, week, day):
    if not 0 < week < 54:
        raise ValueError('Invalid week: {}'.format(week))
    if not 0 < day < 8:
        raise ValueError('Invalid weekday: {}'.format(day))
    jan_4 = date(year, 1, 4)
    return jan_4 + timedelta(7 * week + day - 8 - jan_4.weekday())`,
    call: 'isoparser()._calculate_weekdate(2024, 10, 3)',
    sample:
      'isoparser()._calculate_weekdate(draw.pick(1, 9999, draw.int(1900, 2100)), draw.pick(1, 53, draw.int(0, 54)), draw.int(0, 8))',
  },
  {
    package: 'cachetools',
    file: 'src/cachetools/__init__.py',
    function: 'FIFOCache.__setitem__',
    text: code`
def __setitem__(self, key, value, cache_setitem=Cache.__setitem__):
    cache_setitem(self, key, value)
    order = self.__order
    if key in order:
        order.move_to_end(key)
    else:
        order[key] = None`,
    setup: 'cache = FIFOCache(maxsize=2); cache["a"] = 1; cache["b"] = 2',
    call: 'cache.__setitem__("c", 3)',
    sample:
      'draw.watched(FIFOCache(draw.int(3, 6), draw.pick(None, abs))).update(draw.many(lambda: (draw.int(0, 6), draw.int(0, 3)), 14))',
  },
];

export const PYTHON: Rewrite[] = [...WRONG, ...RIGHT];
