/** The calls whose prompts are measured. Each is deterministic, and takes under 0.3 s. */
import type { Package } from './packages';

export interface Call {
  name: string;
  /** Null for a program in the folder that is given with --programs. */
  package: Package | null;
  file: string;
  call?: string;
  setup?: string;
  test?: string;
  function?: string;
}

type Entry = Omit<Call, 'name' | 'package' | 'file'>;

const within = (from: Package | null, file: string, calls: Record<string, string | Entry>) =>
  Object.entries(calls).map(([name, entry]): Call => ({
    name: `${from ?? 'long'}-${name}`,
    package: from,
    file,
    ...(typeof entry === 'string' ? { call: entry } : entry),
  }));

export const CALLS: Call[] = [
  ...within('tabulate', 'tabulate/__init__.py', {
    small: 'tabulate([["spam", 42], ["eggs", 451.5]], headers=["item", "qty"])',
    rows: {
      setup: 'rows = [[f"r{i}", i * i, i / 8] for i in range(300)]',
      call: 'len(tabulate(rows, tablefmt="grid"))',
    },
  }),
  ...within('flask', 'src/flask/app.py', {
    test: { test: 'tests/test_basic.py::test_request_dispatching' },
  }),
  ...within('flask', 'src/flask/config.py', {
    config: { test: 'tests/test_config.py::test_get_namespace', function: 'get_namespace' },
  }),
  ...within('cachetools', 'src/cachetools/__init__.py', {
    test: { test: 'tests/test_lru.py::LRUCacheTest::test_lru' },
  }),
  ...within('markdown', 'markdown/core.py', {
    small: 'markdown("# Title\\n\\nSome *stressed* text.")',
  }),
  ...within('more-itertools', 'more_itertools/more.py', {
    windowed: 'list(windowed(range(7), 3, step=2))',
    permutations: 'sum(1 for _ in distinct_permutations("mississip"))',
    partitions: 'sum(1 for _ in set_partitions(range(8), 3))',
  }),
  ...within('packaging', 'packaging/version.py', {
    compare: 'Version("1.4.0rc2") < Version("1.4.post1")',
  }),
  ...within('packaging', 'packaging/specifiers.py', {
    contains: 'SpecifierSet("~=2.3").contains("2.7.1")',
  }),
  ...within('networkx', 'networkx/algorithms/shortest_paths/weighted.py', {
    dijkstra: {
      setup:
        'import networkx\nG = networkx.Graph()\nfor i in range(400):\n    for k in (1, 7):\n        G.add_edge(i, (i * 3 + k) % 400, weight=(i + k) % 5 + 1)',
      call: 'dijkstra_path_length(G, 0, 399)',
    },
  }),
  ...within('sortedcontainers', 'sortedcontainers/sortedlist.py', {
    add: {
      setup: 's = SortedList()',
      call: 'len([s.add(i * 7919 % 5003) for i in range(5000)])',
    },
  }),
  ...within('tomli', 'tomli/_parser.py', {
    small: 'loads(\'[server]\\nport = 8080\\nhosts = ["a", "b"]\\n\')',
  }),
  ...within('humanize', 'humanize/filesize.py', { size: 'naturalsize(123456789, binary=True)' }),
  ...within('python-dateutil', 'dateutil/rrule.py', {
    fridays:
      'len(list(rrule(MONTHLY, count=12, byweekday=FR, bymonthday=13, dtstart=datetime.datetime(2001, 1, 1))))',
  }),
  ...within('sqlparse', 'sqlparse/__init__.py', {
    split: 'split("select 1; select \'a;b\' from t;")',
  }),

  ...within('semver', 'functions/satisfies.js', { satisfies: 'satisfies("1.4.2", "^1.2.0")' }),
  ...within('semver', 'classes/semver.js', {
    inc: 'new SemVer("1.2.3-beta.4").inc("prerelease").version',
  }),
  ...within('semver', 'functions/sort.js', {
    sort: {
      setup:
        'const list = Array.from({ length: 200 }, (_, i) => `${i % 3}.${(i * 7) % 11}.${(i * 13) % 17}`);',
      call: 'sort(list)[100]',
    },
  }),
  ...within('marked', 'lib/marked.esm.js', {
    small: 'marked("# Title\\n\\nSome *stressed* text.")',
    lexer: '_Lexer.lex("- one\\n- two\\n\\n> quoted\\n\\n".repeat(40)).length',
  }),
  ...within('lodash', 'chunk.js', { chunk: 'chunk([1, 2, 3, 4, 5], 2)' }),
  ...within('lodash', 'isEqual.js', {
    equal: 'isEqual({ a: [1, 2], b: "x" }, { a: [1, 3], b: "x" })',
  }),
  ...within('lodash', 'lodash.js', {
    uniq: {
      setup: 'const xs = Array.from({ length: 150 }, (_, i) => (i * i) % 101);',
      call: 'module.exports.uniqWith(xs, (a, b) => a === b).length',
    },
  }),
  ...within('js-yaml', 'lib/loader.js', { load: 'load("name: box\\nsizes: [1, 2]\\n")' }),
  ...within('diff', 'lib/index.es6.js', {
    chars: 'diffChars("the quick brown fox ".repeat(4), "a quiet brawny ox ".repeat(4)).length',
  }),
  ...within('mustache', 'mustache.mjs', {
    render: 'mustache.render("{{#xs}}<{{.}}>{{/xs}}", { xs: ["a", "b&c"] })',
  }),
  ...within('qs', 'lib/parse.js', { parse: 'module.exports("a[b]=1&a[c]=2&d=x%20y")' }),
  ...within('picomatch', 'lib/scan.js', { scan: 'scan("src/**/{a,b}*.ts").glob' }),
  ...within('papaparse', 'papaparse.js', {
    rows: {
      setup:
        'const text = Array.from({ length: 500 }, (_, i) => `${i},"a ""${i}""",b`).join("\\n");',
      call: 'module.exports.parse(text, { delimiter: "," }).data.length',
    },
  }),
  ...within('find-my-way', 'index.js', {
    find: {
      setup: 'const router = Router();\nrouter.on("GET", "/users/:id", () => 1);',
      call: 'router.find("GET", "/users/7?x=1").params.id',
    },
  }),

  ...within(null, 'long.py', {
    insertion: { setup: 'xs = [i * 37 % 401 for i in range(1, 401)]', call: 'insertion(xs)' },
    reversed: 'insertion(list(range(700, 0, -1)))',
    lru: 'lru([i * i % 23 for i in range(5000)], 8)',
    cycle: 'lru([i % 11 for i in range(20000)], 10)',
    shortest: 'shortest(500)',
    queens: 'queens(7)',
    bucket: 'bucket(range(0, 30000, 3), 0.25, 5)',
    bursts: 'bucket([i * i // 900 for i in range(4000)], 0.5, 3)',
  }),
];

/** No prompt was tuned on these. */
export const FRESH_CALLS: Call[] = [
  ...within('tabulate', 'tabulate/__init__.py', {
    html: {
      setup: 'rows = [{"id": i, "tag": "<b>" * (i % 3)} for i in range(120)]',
      call: 'len(tabulate(rows, headers="keys", tablefmt="html"))',
    },
  }),
  ...within('flask', 'src/flask/json/tag.py', {
    tags: { test: 'tests/test_json_tag.py::test_custom_tag' },
  }),
  ...within('cachetools', 'src/cachetools/__init__.py', {
    fifo: {
      setup: 'c = FIFOCache(50)',
      call: 'sum(c.setdefault(i * i % 211, i) for i in range(4000))',
    },
  }),
  ...within('more-itertools', 'more_itertools/more.py', {
    collapse: 'sum(collapse([[i, (i, [i % 3, [1]])] for i in range(1500)]))',
  }),
  ...within('packaging', 'packaging/utils.py', {
    wheel: 'str(parse_wheel_filename("foo_bar-1.2.0-7-py2.py3-none-any.whl")[1])',
  }),
  ...within('networkx', 'networkx/algorithms/dag.py', {
    longest: {
      setup: 'G = nx.DiGraph([(i, i + k) for i in range(900) for k in (2, 5)])',
      call: 'len(dag_longest_path(G))',
    },
  }),
  ...within('sortedcontainers', 'sortedcontainers/sortedlist.py', {
    remove: {
      setup: 's = SortedList(range(6000))',
      call: 'len([s.discard(i * 13 % 7001) for i in range(5000)]) + len(s)',
    },
  }),
  ...within('humanize', 'humanize/time.py', { delta: 'precisedelta(93784)' }),
  ...within('python-dateutil', 'dateutil/easter.py', {
    april: 'sum(easter(y).month == 4 for y in range(1600, 4000))',
  }),
  ...within('semver', 'ranges/max-satisfying.js', {
    most: {
      setup: 'const list = Array.from({ length: 600 }, (_, i) => `${i % 4}.${i % 9}.${i % 25}`);',
      call: 'maxSatisfying(list, "~2.3")',
    },
  }),
  ...within('marked', 'lib/marked.esm.js', { fence: 'marked("```js\\nlet a = 1 < 2;\\n```")' }),
  ...within('lodash', 'flattenDeep.js', {
    deep: {
      setup: 'const xs = Array.from({ length: 20000 }, (_, i) => [i, [[i % 5], []]]);',
      call: 'flattenDeep(xs).length',
    },
  }),
  ...within('js-yaml', 'lib/loader.js', {
    list: 'load("- {a: 1, b: no}\\n".repeat(300)).length',
  }),
  ...within('mustache', 'mustache.mjs', {
    parse: 'mustache.parse("Hi {{name}}! {{^xs}}none{{/xs}}").length',
  }),
  ...within('qs', 'lib/utils.js', { encode: 'encode("é a/b".repeat(3000)).length' }),
  ...within('papaparse', 'papaparse.js', {
    unparse: 'module.exports.unparse([["a", "b,c"], [1, null]])',
  }),
  ...within(null, 'long.py', {
    zigzag: 'insertion([i if i % 2 else -i for i in range(500)])',
    steps: 'lru([i * 7 % 19 for i in range(30000)], 12)',
    far: 'shortest(1000)',
    slow: 'bucket([i * 5 // 2 for i in range(25000)], 0.125, 4)',
  }),
];
