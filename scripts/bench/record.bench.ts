/**
 * Recording flask should take at most five times its test suite, plus what `bench` takes to measure
 * the cases that were kept. All its tests run, but few cases are kept, so that this ends soon.
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { recordSuite } from '../../src/bench/record/record';
import { runBench } from '../../src/bench/runner/bench';
import { loadSuite } from '../../src/bench/suite/suite-file';
import type { Progress } from '../../src/core/progress';
import { pythonWith } from '../tools/environments';
import { sourceOf } from '../trust/python-tools';
import type { BenchRow } from './row';
import { medianSeconds } from './timing';

const FLASK = 'flask==3.1.3';
const FOR_ITS_TESTS = ['pytest>=8.4,<9', 'asgiref', 'greenlet', 'python-dotenv'];
const KEPT = { calls: 7, tests: 1 };
const TIMES_THE_SUITE = 5;

const secondsSince = (start: number): number => (performance.now() - start) / 1000;

export async function bench(): Promise<BenchRow[]> {
  const [root, python] = [sourceOf(FLASK), pythonWith([FLASK, ...FOR_ITS_TESTS])];
  const pytest = (): void => {
    const env = { ...process.env, PYTHONPATH: path.join(root, 'src') };
    const args = ['-m', 'pytest', '-q', '-p', 'no:cacheprovider'];
    const { stdout } = spawnSync(python, args, { cwd: root, env, encoding: 'utf8' });
    if (!/\d{3} passed/.test(stdout)) throw new Error(stdout);
  };
  const dir = mkdtempSync(path.join(tmpdir(), 'foretrace-bench-'));
  try {
    const suite = (await medianSeconds({ pytest }, 1)).pytest;
    const [out, runtimes] = [path.join(dir, 'suite.jsonl'), { python }];
    let [start, testing] = [performance.now(), 0];
    const onProgress = ({ doing }: Progress): void => {
      if (doing === 'Running tests') testing = secondsSince(start);
    };
    const confirmRepeat = (): Promise<boolean> => Promise.resolve(true);
    const { cases } = await recordSuite(root, {
      ...KEPT,
      out,
      runtimes,
      confirmRepeat,
      onProgress,
    });
    const recording = secondsSince(start);
    if (cases < KEPT.calls + KEPT.tests) throw new Error(`Only ${cases} were kept.`);

    start = performance.now();
    const options = { runtimes, out: path.join(dir, 'measured') };
    await runBench(loadSuite(out, {}), [], options, () => undefined);
    const measuring = secondsSince(start);
    return [
      {
        work: `\`suite record\` on flask, keeping ${cases} cases`,
        ours: recording,
        peer: `${TIMES_THE_SUITE} × pytest + measuring those cases`,
        theirs: TIMES_THE_SUITE * suite + measuring,
        unit: 'seconds',
        goal: 1,
      },
      {
        work: '`suite record` on flask, until all its tests have run',
        ours: testing,
        peer: 'pytest',
        theirs: suite,
        unit: 'seconds',
        goal: TIMES_THE_SUITE,
      },
    ];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
