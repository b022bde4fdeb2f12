/** What a name suggests of its value. The patterns match whole words of a name. */
import {
  BOOLEAN,
  either,
  FLOAT,
  INTEGER,
  listOf,
  mapOf,
  TEXT,
  type Shape,
  type Stock,
} from '../../languages/signature';

/** `maxRetries` and `MAX_RETRIES` as `max retries`. */
export const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();

type Table<Meaning> = [words: RegExp, meaning: Meaning][];

const table = <Meaning>(rows: [words: string, meaning: Meaning][]): Table<Meaning> =>
  rows.map(([words, meaning]) => [new RegExp(`(^| )(${words})( |$)`), meaning]);

/** Those of its last word first: a `name_list` is a list. */
export function meaningsOf<Meaning>(rows: Table<Meaning>, name: string): Meaning[] {
  const words = wordsOf(name);
  const matching = (text: string): Meaning[] =>
    rows.flatMap(([pattern, meaning]) => (pattern.test(text) ? [meaning] : []));
  return [...new Set([...matching(words.split(' ').at(-1)!), ...matching(words)])];
}

/** Each is a series: its values go to the items of a list, or to one parameter after another. */
export type Series<Value> = readonly Value[];

/** Addresses are from the ranges that are kept for examples, and reach no machine. */
export const FORMATS = table<Series<string>>([
  ['url|uri|href|link|endpoint', ['https://example.test/docs/intro?page=2&sort=name#top']],
  ['email|mail', ['ada@example.test', 'alan@example.test']],
  ['host|hostname|domain|fqdn', ['docs.example.test']],
  ['ip|ipv|addr', ['192.0.2.17', '192.0.2.40']],
  ['path|file|filename|dir|directory|folder', ['notes/today.txt', 'notes/2024/plan.md']],
  ['version|ver|semver', ['1.4.2', '1.10.0', '2.0.0']],
  ['range|spec|specifier|constraint', ['>=1.2.0', '<2.0.0']],
  ['date|day|iso', ['2024-03-15', '2024-11-03', '2023-07-28']],
  ['datetime|timestamp|time|iso', ['2024-03-15T14:30:00Z', '2024-11-03T09:05:00Z']],
  ['time|clock', ['14:30', '09:05']],
  ['duration|interval', ['90m', '2h']],
  ['color|colour|hex|rgb', ['#3a7bd5', '#ff8800']],
  ['hex|digest|hash', ['3a7bd5f0', '00ff10ab']],
  ['pattern|regex|regexp', ['[a-z]+', 'o']],
  ['glob|pattern', ['notes/*.txt']],
  ['json', ['{"id": 7, "tags": ["a", "b"]}']],
  ['html|xml|markup|tags', ['<p class="note">Fish &amp; <b>chips</b></p>']],
  ['markdown|md', ['# Title\n\nSome *bold* text.\n']],
  ['csv|row|record', ['id,name\n1,Ada\n2,Alan']],
  ['sql|query|stmt', ['select id, name from users where id > 2']],
  ['query|qs|querystring', ['page=2&sort=name']],
  ['expr|expression|formula|brackets|parens', ['(1 + 2) * 3']],
  ['sep|separator|delimiter|delim|glue', [',', ' ']],
  ['char|ch|c|letter|character|fill', ['a', 'B', '7', 'e']],
  ['encoding|charset|codec', ['utf-8']],
  ['locale|lang|language', ['en-US', 'en']],
  ['currency', ['USD', 'EUR']],
  ['tz|timezone|zone', ['UTC']],
  ['uuid|guid', ['123e4567-e89b-42d3-a456-426614174000']],
  ['base|b', ['aGVsbG8gd29ybGQ=']],
  ['digits|number|num|int|float|numeric|decimal', ['1234', '42', '7']],
  ['binary|bits|bin', ['101101', '1100']],
  ['roman', ['XIV', 'MCMXC']],
  ['camel|snake|kebab|identifier|case', ['userAccount_id', 'max-retry Count']],
  ['key|prop|property|field|attr|attribute', ['name', 'id']],
  ['name|word|label|id|prefix|suffix|tag|token|term', ['apple', 'pear', 'fig', 'plum', 'lime']],
]);

export const NUMBERS = table<Series<number>>([
  ['year', [2024, 1999]],
  ['port', [8080]],
  ['index|idx|i|pos|position|start|begin|offset|lo|low|left|min|from', [1]],
  ['end|stop|hi|high|right|max|to', [4]],
  ['base|radix', [16]],
  ['width|columns|cols', [12]],
  ['precision|digits|decimals|places|step|k|depth|indent|chunk', [2]],
  ['bytes|seconds|ms|timestamp', [123456]],
  ['timeout|delay|wait|sleep', [0]],
  ['rate|ratio|p|prob|probability|alpha|fraction|threshold', [0.25, 0.5]],
]);

const KINDS = table<(stock: Stock) => Shape>([
  [
    'fn|f|func|function|callback|cb|predicate|pred|iteratee|mapper|reducer|comparator|compare|cmp|handler|factory|keyfunc|getter',
    (stock) => stock.function,
  ],
  ['matrix|grid|board|rows|table|mat', () => listOf(listOf(INTEGER))],
  ['graph|adj|adjacency', () => mapOf(INTEGER, listOf(INTEGER))],
  ['pairs|edges|points|intervals|entries', (stock) => listOf(stock.pair)],
  ['pair|point|interval|edge', (stock) => stock.pair],
  ['words|lines|names|strings|strs|texts|tokens|keys|parts', () => listOf(TEXT)],
  [
    'list|lst|arr|array|seq|sequence|iterable|it|items|xs|nums|numbers|values|data|collection|elements',
    () => listOf(),
  ],
  [
    'dict|d|map|mapping|obj|object|options|opts|config|settings|params|headers|attrs|context|env',
    (stock) => either(stock.record, mapOf()),
  ],
  ['date|dt|when|now|datetime', (stock) => stock.date],
  ['stream|fp|fh|fileobj|file|out|reader|writer|buf|buffer', (stock) => stock.stream],
  ['error|err|exc|exception', (stock) => stock.error],
  [
    'is|has|use|should|allow|ignore|include|skip|keep|enable|enabled|flag|strict|reverse|verbose|force',
    () => BOOLEAN,
  ],
  ['price|amount|weight|score|angle|radius|lat|lon|lng|temperature', () => FLOAT],
  [
    'n|m|x|y|a|b|num|number|count|size|length|len|limit|total|height|age|month|day|hour|times|capacity|target|level',
    () => INTEGER,
  ],
  [
    's|str|string|text|txt|line|sentence|message|msg|title|content|source|src|input|template',
    () => TEXT,
  ],
  ['regex|regexp|re', (stock) => stock.pattern],
]);

/** The shapes that a name suggests, the likeliest first. */
export function shapesNamed(name: string, stock: Stock): Shape[] {
  const isPlural = /[^su]s$/.test(wordsOf(name));
  return [
    ...meaningsOf(KINDS, name).map((shape) => shape(stock)),
    ...meaningsOf(NUMBERS, name).map(() => INTEGER),
    ...meaningsOf(FORMATS, name).map(() => TEXT),
    ...(isPlural ? [listOf()] : []),
  ];
}

export const isPath = (name: string): boolean =>
  /(^| )(path|file|filename|fname|dir|folder)$/.test(wordsOf(name));

/** A name for one item of what has this name. */
export const singular = (name: string): string =>
  /[^su]s$/.test(name) ? name.replace(/ies$/, 'y').replace(/s$/, '') : '';
