/**
 * Measures twenty calls twice: looking at every step, and sampling as for a long call. The two should
 * name the same first line for allocation, and each sampled figure should be within its error.
 *
 *   npm run build && npx tsx scripts/trust/javascript-allocation.ts [NAME…]
 */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { sum } from '../../src/core/numbers';
import type { MessagesOf } from '../../src/languages/protocol';
import type { TargetSpec } from '../../src/languages/target';
import { npmPackages } from '../tools/nodes';
import { onePass } from '../tools/one-pass';

const PACKAGES = [
  'marked@15.0.12',
  'semver@7.7.2',
  'lodash@4.17.21',
  'js-yaml@4.1.0',
  'acorn@8.15.0',
  'diff@7.0.0',
  'mustache@4.2.0',
  'papaparse@5.4.1',
  'picomatch@4.0.2',
  'minimist@1.2.8',
];
const many = (count: number, item: string): string =>
  `const input = Array.from({ length: ${count} }, (_, n) => ${item})`;

const CALLS: Record<string, [file: string, call: string, setup?: string]> = {
  'A recursive tree': ['own/hungry.js', 'tree(17).length'],
  'Counting words': ['own/hungry.js', 'countWords(300_000)'],
  'Building a string': ['own/hungry.js', 'table(150_000)'],
  'A late spike': ['own/hungry.js', 'lateSpike(200_000)'],
  'Async batches': ['own/hungry.js', 'batches(150_000)'],
  'Merge sort': ['own/hungry.js', 'mergeSort(input).length', many(30_000, '(n * 7919) % 30_011')],
  'A flood fill': ['own/hungry.js', 'flood(250)'],
  'Log lines': [
    'own/hungry.js',
    'logLines(input)',
    many(80_000, '`GET /items/${n % 500}?page=${n} ${200 + (n % 3)}`'),
  ],
  'Copying state': ['own/hungry.js', 'reducer(60_000)'],
  'Big integers': ['own/hungry.js', 'factorial(12_000)'],
  marked: [
    'marked/lib/marked.esm.js',
    'marked(input).length',
    `${many(1000, '`## Part ${n}\n\nSome *text* with a [link](/${n}).\n\n- one\n- two\n\n`')}.join('')`,
  ],
  semver: [
    'semver/functions/sort.js',
    'sort(input).length',
    many(1500, '`${(n * 31) % 17}.${(n * 7) % 101}.${n}-beta.${n % 4}`'),
  ],
  lodash: [
    'lodash/cloneDeep.js',
    'cloneDeep(input).length',
    many(4000, '({ id: n, tags: [n, `t${n}`], at: { x: n / 3 } })'),
  ],
  'js-yaml': [
    'js-yaml/lib/loader.js',
    'load(input).length',
    `${many(1500, '`- name: item ${n}\n  sizes: [1, 2, ${n}]\n`')}.join('')`,
  ],
  acorn: [
    'acorn/dist/acorn.mjs',
    'parse(input, { ecmaVersion: 2022, locations: true }).body.length',
    `${many(400, '`function f${n}(a, b) { return a.map((x) => x * ${n} + b); }\n`')}.join('')`,
  ],
  diff: [
    'diff/lib/index.es6.js',
    "diffLines(input.join(''), input.filter((_, n) => n % 7).join('')).length",
    many(2000, '`line ${n}\n`'),
  ],
  mustache: [
    'mustache/mustache.mjs',
    "mustache.render('{{#input}}<li>{{name}}: {{at.x}}</li>{{/input}}', { input }).length",
    many(15_000, '({ name: `<item ${n}>`, at: { x: n } })'),
  ],
  papaparse: [
    'papaparse/papaparse.js',
    'module.exports.parse(input, { header: true, dynamicTyping: true }).data.length',
    `${many(10_000, '`${n},"a ""${n}"" b",c\n`')}.join('')`,
  ],
  picomatch: [
    'picomatch/lib/picomatch.js',
    'input.map((glob) => picomatch.makeRe(glob)).length',
    many(1200, '`src/**/part${n}/{a,b}*.@(js|ts)`'),
  ],
  minimist: [
    'minimist/index.js',
    'Object.keys(module.exports(input)).length',
    many(15_000, '`--group${n % 50}.key${n}=${n}`'),
  ],
};

/** A tie does not count as the same line. */
const MOST_THAT_DIFFER = 1;
const EXHAUSTIVE = { seconds: null, budgetSeconds: 1e6 };
const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
const percent = (share: number): string => `${Math.round(100 * share)}%`;

type Lines = MessagesOf<'allocation'>['allocation']['lines'];
const byPlace = (lines: Lines): Map<string, number> =>
  new Map(
    lines
      .toSorted((a, b) => b.bytes - a.bytes)
      .map(({ file, line, bytes }) => [`${file}:${line}`, bytes]),
  );

/** The cells of a call's row, and whether each sampled figure is within its error. */
async function rowFor(spec: TargetSpec): Promise<{ cells: string[]; within: boolean }> {
  const timed = await onePass(spec, 'time', { budgetSeconds: 0 });
  const seconds = timed.sent.time.at(-1)!.first[0]!;
  // A long call's budget, without the least that keeps a short call exact.
  const sampling = { seconds, budgetSeconds: 4 * seconds };
  const both = <P extends 'memory' | 'allocation'>(pass: P) =>
    Promise.all([onePass(spec, pass, EXHAUSTIVE), onePass(spec, pass, sampling)]);

  const [exact, drawn] = (await both('allocation')).map(({ sent }) => sent.allocation[0]!);
  const [all, some] = [byPlace(exact!.lines), byPlace(drawn!.lines)];
  const places = [...all.keys(), ...some.keys()];
  const worst = Math.max(...places.map((at) => Math.abs((all.get(at) ?? 0) - (some.get(at) ?? 0))));
  const [first, named] = [places[0]!, [...some.keys()][0]!];
  const [most, second = 0] = [...all.values()];
  const [total, error] = [sum([...some.values()]), drawn!.sampled?.error ?? 0];
  const isTie = some.get(named)! - (some.get(first) ?? 0) < error * total;

  const [peak, sampled] = (await both('memory')).map(({ sent }) => sent.memory[0]!);
  const off = Math.abs(sampled!.peakBytes - peak!.peakBytes) / sampled!.peakBytes;
  const cells = [
    first === named ? 'same' : isTie ? 'a tie' : 'another',
    percent((most! - second) / sum([...all.values()])),
    percent(worst / total),
    drawn!.sampled ? percent(error) : 'exact',
    megabytes(peak!.peakBytes),
    megabytes(sampled!.peakBytes),
    sampled!.sampled ? megabytes(sampled!.sampled.error * sampled!.peakBytes) : 'exact',
  ];
  const isWithin = (share: number, found?: { error: number }): boolean =>
    found === undefined || share <= found.error;
  return {
    cells,
    within: isWithin(worst / total, drawn!.sampled) && isWithin(off, sampled!.sampled),
  };
}

async function main(names: string[]): Promise<void> {
  // Outside `node_modules`, a package is a project, and all of its files are measured.
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
  try {
    cpSync(path.join(npmPackages(...PACKAGES), 'node_modules'), dir, { recursive: true });
    cpSync(path.join(__dirname, 'javascript'), path.join(dir, 'own'), { recursive: true });
    writeFileSync(path.join(dir, 'own', 'package.json'), '{}');
    console.log(
      '| Call | First line | Its lead | Worst line, off by | Stated | Peak, MB | Sampled | Stated, ± |',
    );
    let differ = 0;
    for (const [name, [file, call, setup]] of Object.entries(CALLS)) {
      if (names.length > 0 && !names.includes(name)) continue;
      const { cells, within } = await rowFor({ file: path.join(dir, file), call, setup });
      console.log(`| ${[name, ...cells].join(' | ')} |`);
      if (cells[0] !== 'same') differ++;
      if (!within || differ > MOST_THAT_DIFFER) process.exitCode = 1;
    }
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

void main(process.argv.slice(2));
