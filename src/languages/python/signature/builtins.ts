/** Python's own values, and those of libraries that most projects use. */
import {
  allowing,
  ANY,
  ANYTHING,
  around,
  BOOLEAN,
  BYTES,
  either,
  FLOAT,
  INTEGER,
  listOf,
  mapOf,
  orElse,
  slotOf,
  TEXT,
  UNSTATED,
  valuesOf,
  type Form,
  type Shape,
  type Slot,
  type Stock,
} from '../../signature';
import { havingAll } from '../../uses';
import type { Modules } from './modules';

/** By how many arguments they take. */
const LAMBDAS = [
  ['lambda: 1'],
  ['lambda x: x', 'lambda x: x % 2 == 0', 'lambda x: x * 2', 'str', 'len'],
  ['lambda a, b: a + b', 'lambda a, b: a < b', 'lambda a, b: a - b'],
];
const ANY_LAMBDA = 'lambda *args, **kwargs: 1';

export const tupleOf = (items: Shape[]): Shape =>
  around(items, (...texts) => `(${texts.join(', ')}${texts.length === 1 ? ',' : ''})`);

export function callable(arity?: number, result: Shape = ANY): Shape {
  const known = arity === undefined ? [1, 2, 0].flatMap((each) => LAMBDAS[each]!) : LAMBDAS[arity];
  const usual = [...(known ?? []), ANY_LAMBDA].map((text) => valuesOf([text]));
  if (result.kind === 'any') return either(...usual);
  const fixed = around([result], (text) => `lambda *args: ${text}`);
  return 'slots' in result ? either(fixed, ...usual) : either(...usual, fixed);
}

/** The fields that are given, each as `write` has it. */
const withFields = (
  slots: Slot[],
  write: (name: string, text: string) => string,
  wrap: (inside: string) => string,
): Form => ({
  kind: 'form',
  slots,
  write: (given) =>
    wrap(slots.flatMap(({ name }, at) => (given[at] ? write(name, given[at]) : [])).join(', ')),
});

export const record = (slots: Slot[]): Shape => ({
  ...withFields(
    slots,
    (name, text) => `${JSON.stringify(name)}: ${text}`,
    (inside) => `{${inside}}`,
  ),
  isRecord: true,
});

const setOf = (item: Shape): Shape =>
  around([listOf(item)], (list) => (/^\[.+\]$/.test(list) ? `{${list.slice(1, -1)}}` : 'set()'));

export class Builtins {
  constructor(private readonly modules: Modules) {}

  get stock(): Stock {
    const uses = (name: string): boolean =>
      [...this.modules.target.imports.values()].some(({ from }) => from === name);
    return {
      function: callable(),
      date: either(this.type('datetime'), this.type('date'), this.type('timedelta')),
      stream: this.type('IO')!,
      pattern: this.type('Pattern')!,
      error: this.type('Exception')!,
      record: record([slotOf('id', INTEGER), slotOf('name', TEXT)]),
      pair: tupleOf([ANY, ANY]),
      others: either(
        uses('numpy') ? this.type('ndarray') : undefined,
        uses('pandas') ? this.type('DataFrame') : undefined,
        BYTES,
        setOf(ANY),
        this.type('type'),
        valuesOf(['None']),
      ),
    };
  }

  object(slots: Slot[]): Shape {
    const { text, imports } = this.modules.library('types');
    const wrap = (inside: string): string => `${text}.SimpleNamespace(${inside})`;
    return { ...withFields(slots, (name, value) => `${name}=${value}`, wrap), imports };
  }

  withMembers(names: string[], item: Shape): Shape[] {
    const text =
      'split rsplit splitlines strip lstrip rstrip lower upper startswith endswith replace find rfind index count join partition rpartition isdigit isalpha isalnum isspace isupper islower title capitalize translate zfill ljust rjust center removeprefix removesuffix expandtabs';
    const day = 'year month day weekday isoweekday isoformat strftime replace timetuple toordinal';
    const typed = (members: string, name: string): [string, Shape] => [
      members,
      this.type(name, [item])!,
    ];
    return havingAll(
      [
        [`${text} encode format casefold isascii isnumeric isdecimal isidentifier`, TEXT],
        ['append extend pop insert remove sort reverse index count copy clear', listOf(item)],
        ['items keys values get pop update setdefault copy clear popitem', mapOf(TEXT, item)],
        [`${text} decode hex`, BYTES],
        ['bit_length bit_count to_bytes', INTEGER],
        ['is_integer as_integer_ratio', FLOAT],
        typed('add discard remove update union intersection difference issubset copy', 'set'),
        typed('append appendleft pop popleft extend rotate', 'deque'),
        typed('read readline readlines write writelines seek tell close flush getvalue', 'IO'),
        typed(`${day} hour minute second microsecond tzinfo date time timestamp`, 'datetime'),
        typed('days seconds microseconds total_seconds', 'timedelta'),
        typed('match search fullmatch sub findall finditer pattern', 'Pattern'),
        typed('group groups groupdict start end span', 'Match'),
        typed('name stem suffix parent parts exists is_file is_dir with_suffix resolve', 'Path'),
        typed('shape ndim dtype size T reshape astype sum mean min max std copy', 'ndarray'),
        typed('columns loc iloc groupby index shape copy dropna sort_values', 'DataFrame'),
        typed('__name__ __module__ __doc__ __qualname__', 'Callable'),
      ],
      names,
    );
  }

  /** By its last name, with its type arguments. Undefined for a type that is not known. */
  type(name: string, [first = UNSTATED, second = UNSTATED]: Shape[] = []): Shape | undefined {
    const list = listOf(first);
    const map = mapOf(first.kind === 'any' ? TEXT : first, second);
    const numbers = (count: number): Shape[] => Array<Shape>(count).fill(SMALL);
    const call = (callee: string, shape: Shape): Shape =>
      around([shape], (text) => `${callee}(${text})`);
    const from = (
      module: string,
      shapes: Shape[],
      write: (...texts: string[]) => string,
    ): Shape => {
      const { text, imports } = this.modules.library(module);
      return around(shapes, (...texts) => `${text}.${write(...texts)}`, imports);
    };
    const table: [RegExp, () => Shape][] = [
      [/^(Any|object)$/, () => ANYTHING],
      [/^None$/, () => orElse('None')],
      [/^Iterable$/i, () => allowing(list, 'iterator')],
      [/^(int|integer|Integral|Supports(Int|Index))$/, () => INTEGER],
      [/^(float|complex|Real|SupportsFloat)$/, () => FLOAT],
      [/^(Number|number|numeric)$/, () => either(INTEGER, FLOAT)],
      [/^(str|string|Text|AnyStr|LiteralString|unicode)$/, () => TEXT],
      [/^(bytes|ByteString|Buffer)$/, () => BYTES],
      [/^(bytearray|memoryview)$/, () => call(name, BYTES)],
      [/^(bool|boolean)$/, () => BOOLEAN],
      [/^(list|(Mutable)?Sequence|Collection|Container|Sized|Reversible)$/i, () => list],
      [/^(Iterator|Generator)$/i, () => call('iter', list)],
      [/^(set|(Abstract|Mutable)Set)$/i, () => setOf(first)],
      [/^frozenset$/i, () => call('frozenset', list)],
      [/^tuple$/i, () => call('tuple', list)],
      [/^(dict|dictionary|(Mutable)?Mapping)$/i, () => map],
      [/^deque$/i, () => from('collections', [list], (items) => `deque(${items})`)],
      [/^Counter$/, () => from('collections', [list], (items) => `Counter(${items})`)],
      [/^OrderedDict$/, () => from('collections', [map], (items) => `OrderedDict(${items})`)],
      [/^defaultdict$/i, () => from('collections', [map], (all) => `defaultdict(list, ${all})`)],
      [/^(Callable|function|func)$/i, () => callable()],
      [/^type$/i, () => valuesOf(['int', 'str', 'dict'])],
      [/^(Base)?Exception$|Error$/, () => call('ValueError', TEXT)],
      [/^slice$/, () => valuesOf(['slice(1, 3)'])],
      [/^range$/, () => call('range', INTEGER)],
      [/^date$/, () => from('datetime', numbers(2), (m, d) => `date(2024, ${m}, ${d})`)],
      [/^time$/, () => from('datetime', numbers(2), (h, m) => `time(${h}, ${m})`)],
      [
        /^datetime$/,
        () => from('datetime', numbers(2), (m, d) => `datetime(2024, ${m}, ${d}, 14, 30)`),
      ],
      [/^timedelta$/, () => from('datetime', [INTEGER], (hours) => `timedelta(hours=${hours})`)],
      [/^(tzinfo|timezone)$/, () => from('datetime', [], () => 'timezone.utc')],
      [/^Decimal$/, () => from('decimal', [FLOAT], (number) => `Decimal("${number}")`)],
      [/^Fraction$/, () => from('fractions', numbers(2), (a, b) => `Fraction(${a}, ${b})`)],
      [/^UUID$/, () => from('uuid', numbers(1), (number) => `UUID(int=${number})`)],
      [/^((Pure)?Path|PathLike)$/, () => from('pathlib', [], () => 'Path("notes/today.txt")')],
      [/^Pattern$/, () => from('re', [], () => 'compile("[a-z]+")')],
      [/^Match$/, () => from('re', [], () => 'match("([a-z]+) ([0-9]+)", "room 42")')],
      [/^(TextIO\w*|StringIO)$/, () => from('io', [TEXT], (text) => `StringIO(${text})`)],
      [/^(BinaryIO|BytesIO)$/, () => from('io', [BYTES], (bytes) => `BytesIO(${bytes})`)],
      [/^(IO|file)$/, () => either(this.type('TextIO'), this.type('BinaryIO'))],
      [
        /^(ndarray|NDArray|ArrayLike|array_like)$/,
        () => from('numpy', [ARRAY], (items) => `array(${items})`),
      ],
      [/^Series$/, () => from('pandas', [listOf(FLOAT)], (items) => `Series(${items})`)],
      [/^DataFrame$/, () => from('pandas', [COLUMNS], (columns) => `DataFrame(${columns})`)],
    ];
    return table.find(([names]) => names.test(name))?.[1]();
  }
}

/** Each is a month, a day and an hour. */
const SMALL = valuesOf(['3', '11', '7', '1', '9']);
const ARRAY = either(listOf(FLOAT), listOf(listOf(FLOAT)), listOf(INTEGER));
const COLUMNS = mapOf(TEXT, listOf(INTEGER));
