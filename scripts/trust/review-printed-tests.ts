/**
 * Runs the test that a review prints, for each kind of difference, under pytest or `node --test`.
 * It must pass on the original and fail on the new version.
 *
 *   npm run build && npx tsx scripts/trust/review-printed-tests.ts
 */
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { withScratchFolder } from '../../src/host/scratch';
import { review } from '../../src/review/review';
import { devPython } from '../tools/python';

const PRELUDES = {
  py: 'import asyncio, json, threading\nfrom collections import deque\nfrom pathlib import Path\n',
  mjs: "import fs from 'node:fs';\nconst sleep = () => new Promise((go) => setTimeout(go, 20));\n",
};

/** What `f(xs)` gives in the original and in the new version. */
const ROWS = {
  py: [
    ['json.loads("")', 'int("")'],
    ['(1 // 0 for x in xs)', '(xs[9] for x in xs)'],
    ['print("a")', 'print("b")'],
    ['[1]', '[1.0]'],
    ['[float("nan")]', '[0.0]'],
    ['[object(), object()]', '[object()]'],
    ['deque(xs, 5)', 'deque(xs)'],
    ['{x: 0 for x in sorted(xs)}', '{x: 0 for x in xs}'],
    ['{"a": object()}', '{}'],
    ['Path("a").write_text("1")', '1'],
    ['None', 'threading.Timer(0.05, list).start()'],
    ['asyncio.sleep(0, 1)', 'asyncio.sleep(0, 2)'],
  ],
  mjs: [
    ['null.x', 'new Array(-1)'],
    ['console.log("a")', 'console.log("b")'],
    ['xs.values()', '[0, 0].values()'],
    ['Int32Array.of(1)', 'Int8Array.of(1)'],
    ['Object.freeze([1])', '[1]'],
    ['new Map(xs.toSorted().map((x) => [x, 0]))', 'new Map(xs.map((x) => [x, 0]))'],
    [
      'Object.assign(Object.create(null), { a: 1 })',
      'Object.assign(Object.create(null), { a: 2 })',
    ],
    ['fs.writeFileSync("a", "1")', 'fs.writeFileSync("a", "2")'],
    ['sleep()', 'void sleep()'],
  ],
};

async function outcomeOf(ending: keyof typeof ROWS, row: string[], dir: string): Promise<string> {
  const [old, next] = row.map(
    (body) =>
      PRELUDES[ending] +
      (ending === 'py'
        ? `def f(xs):\n    return ${body}\n`
        : `export const f = (xs) => (${body});\n`),
  ) as [string, string];
  const [file, testFile] = [path.join(dir, `a.${ending}`), path.join(dir, `test_a.${ending}`)];
  writeFileSync(file, old);
  const spec = { file, newText: next, calls: [{ call: 'f([2, 1])' }], searchInputs: 0 };
  const test = (await review(spec, { only: [], timeoutSeconds: 300 })).behaviour.finding?.test;
  if (!test) return 'no test';
  writeFileSync(testFile, test);
  const [program, ...args] =
    ending === 'py' ? [devPython(), '-B', '-m', 'pytest'] : [process.execPath, '--test'];
  const codes = [old, next].map((text) => {
    writeFileSync(file, text);
    return spawnSync(program, [...args, testFile], { cwd: dir }).status;
  });
  return codes.join() === '0,1' ? 'right' : `exits with ${codes.join(' and ')}\n${test}`;
}

async function main(): Promise<void> {
  for (const ending of ['py', 'mjs'] as const)
    for (const row of ROWS[ending]) {
      const outcome = await withScratchFolder((dir) => outcomeOf(ending, row, dir));
      console.log(`${row.join(' against ')}: ${outcome}`);
      if (outcome !== 'right') process.exitCode = 1;
    }
}

void main();
