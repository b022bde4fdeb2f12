/**
 * Compares allocation by line, sampled from the call's start, with the pass that traces every
 * block: `npx tsx scripts/trust/python-allocation.ts [NAME…]`.
 */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { sum } from '../../src/core/numbers';
import type { TargetSpec } from '../../src/languages/target';
import { onePass } from '../tools/one-pass';
import { functionsIn, SCRIPTS, trustPython } from './python-tools';

const FILE = path.join(SCRIPTS, 'allocating.py');
const MOST_MISSES = 1;
const WORDS = "words = [f'word{n * 7919 % 5003}' for n in range(40_000)]";

/** A module of an installed package, a set-up, and a call in that module's scope. */
const IN_PACKAGES = [
  [
    'jinja2.environment',
    "text = '{% for x in xs %}{{ x.a|upper }} {% if x.b %}b{% endif %}{% endfor %}' * 60",
    'Environment().from_string(text).name',
  ],
  [
    'jinja2.sandbox',
    `${WORDS}; page = SandboxedEnvironment(autoescape=True).from_string('{% for w in words %}{{ loop.index }} {{ w.upper()|center(20) }}{% endfor %}')`,
    'len(page.render(words=words[:8000]))',
  ],
  ['click.formatting', WORDS, "len(wrap_text(' '.join(words), 60))"],
  [
    'click.core',
    "command = Command('c', params=[Option([f'--o{n}'], type=int, default=n) for n in range(30)])",
    "sum(len(command.make_context('c', ['--o3', str(n)]).params) for n in range(150))",
  ],
  [
    'boltons.iterutils',
    "tree = [{'id': n, 'tags': ['a', 'b'], 'at': (n, n)} for n in range(3000)]",
    'len(remap(tree))',
  ],
  ['boltons.strutils', WORDS, "sum(len(slugify(f'A {word}, and B!')) for word in words[:15_000])"],
  [
    'boltons.urlutils',
    '',
    "sum(len(URL(f'https://example.org/a/{n}?q={n}&r=x y#top').to_text()) for n in range(2000))",
  ],
  ['boltons.dictutils', WORDS, 'len(OrderedMultiDict(zip(words, range(40_000))).sortedvalues())'],
  [
    'cachetools',
    `${WORDS}; size = cached(LRUCache(2000))(lambda word, times: word * times)`,
    'sum(len(size(word, times=3)) for word in words[:25_000])',
  ],
  [
    'toolz.itertoolz',
    WORDS,
    'sum(1 for _ in join(0, enumerate(words), lambda w: len(w) * 3, sliding_window(3, words * 2)))',
  ],
] as const;

function fileOf(module: string): string {
  const script = `import ${module} as module; print(module.__file__)`;
  return execFileSync(trustPython(), ['-c', script], { encoding: 'utf8' }).trim();
}

async function allocation(spec: TargetSpec, budgetSeconds: number) {
  const target = { ...spec, runtimes: { python: trustPython() } };
  const result = await onePass(target, 'allocation', { seconds: null, budgetSeconds });
  const found = result.sent.allocation.at(-1);
  if (found === undefined || result.outcome?.kind !== 'returned')
    throw new Error(`${spec.call} did not return: ${JSON.stringify(result.outcome)}`);
  if ((found.sampled === undefined) !== budgetSeconds > 0)
    throw new Error(`${spec.call} was not measured in the way asked for.`);
  const lines = found.lines
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ file, line, bytes }) => [`${path.basename(file)}:${line}`, bytes] as const);
  return { first: lines[0]![0], bytes: new Map(lines), error: found.sampled?.error ?? 0 };
}

async function main(): Promise<void> {
  const own = (await functionsIn(FILE)).map((name) => ({
    name,
    spec: { file: FILE, root: SCRIPTS, call: `${name}()` },
  }));
  const theirs = IN_PACKAGES.map(([name, setup, call]) => ({
    name,
    spec: { file: fileOf(name), setup: setup || undefined, call },
  }));
  const names = process.argv.slice(2);
  const calls = [...own, ...theirs].filter(({ name }) => !names.length || names.includes(name));
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
  let [misses, beyond] = [0, 0];
  console.log('| Call | First line | Sampled | Worst line is off by | Stated error |');
  console.log('|---|---|---|--:|--:|');
  for (const { name, spec } of calls) {
    const [exact, sampled] = [await allocation(spec, 1e6), await allocation(spec, 0)];
    const offs = [...exact.bytes.keys(), ...sampled.bytes.keys()].map((line) =>
      Math.abs((exact.bytes.get(line) ?? 0) - (sampled.bytes.get(line) ?? 0)),
    );
    const off = Math.max(...offs) / sum([...sampled.bytes.values()]);
    misses += Number(exact.first !== sampled.first);
    beyond += Number(off > sampled.error);
    const named = exact.first === sampled.first ? 'same' : sampled.first;
    console.log(
      `| ${[name, exact.first, named, percent(off), percent(sampled.error)].join(' | ')} |`,
    );
  }
  console.log(
    `\n${calls.length - misses} of ${calls.length} agree. ${beyond} are beyond their stated error.`,
  );
  if (misses > MOST_MISSES || beyond > MOST_MISSES) process.exitCode = 1;
}

void main();
