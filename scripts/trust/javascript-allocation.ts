/**
 * Measures ten calls twice: looking at every step, and sampling as for a long call. The two should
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
];
const many = (count: number, item: string): string =>
  `const input = Array.from({ length: ${count} }, (_, n) => ${item})`;

const CALLS: Record<string, [file: string, call: string, setup?: string]> = {
  'A recursive tree': ['own/hungry.js', 'tree(17).length'],
  'Counting words': ['own/hungry.js', 'countWords(300_000)'],
  'Building a string': ['own/hungry.js', 'table(150_000)'],
  'A late spike': ['own/hungry.js', 'lateSpike(200_000)'],
  'Async batches': ['own/hungry.js', 'batches(150_000)'],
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
};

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

async function rowFor(spec: TargetSpec): Promise<string[]> {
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
  const [first, named] = [places[0]!, [...some.keys()][0]];

  const [peak, sampled] = (await both('memory')).map(({ sent }) => sent.memory[0]!);
  const stated = (found?: { error: number }): string => (found ? percent(found.error) : 'exact');
  return [
    first === named ? 'same' : `${named}, not ${first}`,
    percent(worst / sum([...some.values()])),
    stated(drawn!.sampled),
    megabytes(peak!.peakBytes),
    megabytes(sampled!.peakBytes),
    percent(Math.abs(sampled!.peakBytes - peak!.peakBytes) / sampled!.peakBytes),
    stated(sampled!.sampled),
  ];
}

async function main(names: string[]): Promise<void> {
  // Outside `node_modules`, a package is a project, and all of its files are measured.
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-trust-'));
  try {
    cpSync(path.join(npmPackages(...PACKAGES), 'node_modules'), dir, { recursive: true });
    cpSync(path.join(__dirname, 'javascript'), path.join(dir, 'own'), { recursive: true });
    writeFileSync(path.join(dir, 'own', 'package.json'), '{}');
    console.log(
      '| Call | First line | Worst line, off by | Stated | Peak, MB | Sampled | Off by | Stated |',
    );
    for (const [name, [file, call, setup]] of Object.entries(CALLS)) {
      if (names.length > 0 && !names.includes(name)) continue;
      const row = await rowFor({ file: path.join(dir, file), call, setup });
      console.log(`| ${[name, ...row].join(' | ')} |`);
    }
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

void main(process.argv.slice(2));
