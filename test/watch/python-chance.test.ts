import { describe, expect, test } from 'vitest';
import { PYTHON_VERSIONS } from '../../scripts/tools/pythons';
import { project } from '../python/calls';
import { pass } from './passes';

const HEAD = `import asyncio, dataclasses, datetime, email.utils, enum, logging, os, pickle, random, secrets, tempfile, threading, time, uuid
def act(words, numbers):
    pass
`;

/** Runs the statements as lines 4 and on. */
function run(statements: string[], python?: string, options = {}) {
  const { file } = project(HEAD + statements.map((line) => `    ${line}\n`).join(''));
  return pass({ file, python, call: 'act({"a", "b"}, {1, 2})' }, options);
}

const STEADY = [
  'random.seed(1); random.random(); random.shuffle([1, 2]); random.Random(2).choice("ab")',
  'later = random.Random(); later.seed(3); later.random(); pickle.loads(pickle.dumps(later)).random()',
  'asyncio.run(asyncio.sleep(0.001)); logging.warning("a"); threading.Event().wait(0.001)',
  'time.gmtime(0); time.strftime("%Y", time.gmtime(0)); datetime.date(2020, 1, 1); tempfile.gettempdir()',
  '"a" in words; len(words); sorted(words); sorted(list(words)); max(words); list({"one"})',
  '{word.upper() for word in words}; sum(len(word) for word in words); {*words}',
  'list(numbers); [n for n in {(1, 2), (3, 4.5)}]; numbers.pop(); hash((1, 2)); {id(words)}',
  'Point = dataclasses.make_dataclass("Point", ["x"], frozen=True); list({Point(1), Point(2)})',
  'Named = dataclasses.make_dataclass("Named", ["x"], frozen=True); Named("a") in {Named("a")}',
];

describe.each(PYTHON_VERSIONS)('on Python %s', (python) => {
  test('each source is told once, at the first line that draws on it', async () => {
    const drawing = ['random.randint(1, 6)', 'datetime.datetime.now()', 'for word in words: pass'];
    const { chance, value } = await run([...STEADY.slice(1), ...drawing, ...drawing], python);
    expect(value).toBe('None');
    const first = 3 + STEADY.length;
    expect(chance).toEqual(
      ['random', 'clock', 'hash-order'].map((source, at) => `${source} subject.py:${first + at}`),
    );
  });

  test('the stand-ins pass for the originals', async () => {
    const checks = [
      'import copy, inspect, types, unittest.mock',
      'from time import time as taken',
      'Holder = type("Holder", (), {"clock": time.time}); Sub = type("Sub", (datetime.datetime,), {})',
      'with unittest.mock.patch("time.time", return_value=5): mocked = time.time()',
      'try: time.time(1)',
      'except TypeError as error: said = str(error)',
      'kept = [time.time, random.random, random.seed, datetime.datetime.now, os.urandom]',
      'random.seed(1)',
      'return (taken is time.time, Holder().clock() > 0, mocked, said, type(Sub.now()).__name__,',
      '  type(datetime.date.today()) is datetime.date, random.random(), repr(time.time),',
      '  [(pickle.loads(pickle.dumps(f)).__name__, inspect.isbuiltin(f), f.__doc__[:9]) for f in kept],',
      '  copy.deepcopy(taken) is taken, datetime.datetime.now == datetime.datetime.now)',
    ];
    const [watched, plain] = [
      await run(checks, python),
      await run(checks, python, { watch: false }),
    ];
    expect(plain.value).toContain('(True, True, 5');
    expect(watched.value).toBe(plain.value);
  });

  test('each variation has a date of its own, on every clock alike', async () => {
    const read = [
      'now = datetime.datetime.now()',
      'others = [datetime.datetime.fromtimestamp(time.time_ns() / 1e9), datetime.datetime.today(),',
      '  datetime.datetime(*time.localtime()[:6]), datetime.datetime.fromisoformat(time.strftime("%Y-%m-%d %H:%M:%S"))]',
      'assert all(abs(other - now).total_seconds() < 60 for other in others)',
      'assert abs(datetime.date.today() - now.date()).days <= 1',
      'return [now.year, now.month, now.weekday(), now.hour]',
    ];
    const dates: number[][] = [];
    for (const variation of [0, 1, 2]) {
      const { value } = await run(read, python, { variation, watch: false });
      dates.push(JSON.parse(value as string) as number[]);
    }
    for (const at of [0, 1, 2, 3]) expect(new Set(dates.map((date) => date[at])).size).toBe(3);
  });
});

test('seeded randomness, timeouts, logs and steady orders are no chance', async () => {
  expect(await run(STEADY)).toMatchObject({ chance: [], value: 'None' });
});

test.each([
  ['random.random()', 'time.time()', '",".join(words)'],
  ['random.Random().choice("ab")', 'time.perf_counter_ns()', '[word for word in words]'],
  ['secrets.token_hex()', 'datetime.date.today()', 'words.pop()'],
  ['uuid.uuid4()', 'time.strftime("%Y")', 'first, second = words'],
  ['tempfile.mktemp()', 'email.utils.formatdate()', 'print(*frozenset(words))'],
  ['os.urandom(1)', 'asyncio.new_event_loop().time()', 'hash("a")'],
  ['random.seed(1); random.seed(); random.gauss(0, 1)', 'time.thread_time()', 'id(words)'],
  ['random.SystemRandom().random()', 'time.ctime()', 'max(words, key=len)'],
  ['random.getrandbits(8)', 'time.monotonic()', 'list(set(enum.Enum("E", "a b")))'],
])('%s, %s and %s are chance', async (...statements) => {
  expect((await run(statements)).chance).toEqual([
    'random subject.py:4',
    'clock subject.py:5',
    'hash-order subject.py:6',
  ]);
});

test('a draw while loading or in the set-up has no line', async () => {
  const { file } = project('import random, time\nBEGAN = time.time()\nNAMES = list({"a", "b"})\n');
  const { chance } = await pass({ file, setup: 'n = random.random()', call: 'n' });
  expect(chance).toEqual(['clock before', 'hash-order before', 'random before']);
});
