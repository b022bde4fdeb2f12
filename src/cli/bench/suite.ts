import { existsSync } from 'node:fs';
import path from 'node:path';
import * as api from '../../api';
import { exportExamples, SPLITS } from '../../bench/fine-tuning';
import type { BuiltinOptions } from '../../bench/options';
import { runBench } from '../../bench/runner/bench';
import type { Case } from '../../bench/suite/case';
import { loadSuite, writeSuite } from '../../bench/suite/suite-file';
import { InputError } from '../../core/errors';
import { formatCount, plural } from '../../core/format';
import { printable } from '../../core/printable';
import { relativeTo } from '../../host/files';
import { cancelSignal } from '../exit';
import { limitsOf, projectOptionsOf, type RepeatFlags, type RuntimeFlags } from '../flags';
import { say } from '../progress';
import { confirmSuiteRepeat } from '../questions';
import { withProgressBar } from './progress-bar';
import { truthOptions, type TruthFlags } from './run-bench';

export interface SaveFlags {
  out: string;
  force?: boolean;
  json?: boolean;
}

export type RecordFlags = SaveFlags &
  RuntimeFlags &
  RepeatFlags &
  Pick<api.RecordOptions, 'calls' | 'tests' | 'perFunction' | 'seed' | 'jobs'> & {
    testTime: number;
  };

export interface ExportFlags extends TruthFlags, SaveFlags {
  holdout: number;
}

const PROBLEMS_SHOWN = 5;

function refuseToReplace(file: string, { force }: SaveFlags): void {
  if (force || !existsSync(file)) return;
  throw new InputError(
    'already-exists',
    `${file} already exists.`,
    'Choose another path, or give --force.',
  );
}

function print({ json }: SaveFlags, document: object, lines: string[]): void {
  console.log(json ? JSON.stringify({ format: 1, ...document }) : printable(lines.join('\n')));
}

export async function record(project: string, flags: RecordFlags): Promise<void> {
  const { out, calls, tests, perFunction, seed, jobs } = flags;
  refuseToReplace(out, flags);
  say("This runs the project's tests and doctests, some of them several times.");
  const found = await withProgressBar((watching) =>
    api.record(project, {
      ...{ out, calls, tests, perFunction, seed, jobs, ...watching },
      seconds: flags.testTime,
      ...limitsOf(flags),
      confirmRepeat: confirmSuiteRepeat(flags),
      ...projectOptionsOf(flags),
    }),
  );

  const { problems, dropped } = found;
  for (const problem of problems.slice(0, PROBLEMS_SHOWN)) say(`warning: ${problem}`);
  if (problems.length > PROBLEMS_SHOWN) say(`and ${problems.length - PROBLEMS_SHOWN} more`);
  const lengths = Object.entries(found.byLength).map(
    ([name, count]) => `${name}: ${formatCount(count)}`,
  );
  print(flags, found, [
    `Saved ${out}: ${plural(found.calls, 'call')} of ${plural(found.functions, 'function')}, and ${plural(found.tests, 'whole test')}.`,
    `Calls by steps asked: ${lengths.join(', ')}.`,
    `Dropped: ${formatCount(dropped.notDeterministic)} not deterministic, ${formatCount(dropped.notRepeatable)} that could not be made again.`,
  ]);
  cancelSignal().throwIfAborted();
}

export function save(name: string, flags: SaveFlags & BuiltinOptions): void {
  refuseToReplace(flags.out, flags);
  const { dir, cases } = loadSuite(name, flags);
  const moved = (each: Case): Case => ({
    ...each,
    file:
      each.file && relativeTo(path.dirname(path.resolve(flags.out)), path.resolve(dir, each.file)),
  });
  writeSuite(flags.out, cases.map(moved));
  print(flags, { cases: cases.length }, [`Saved ${flags.out}: ${plural(cases.length, 'case')}.`]);
}

export async function exportSuite(name: string, flags: ExportFlags): Promise<void> {
  for (const split of SPLITS) refuseToReplace(path.join(flags.out, `${split}.jsonl`), flags);
  const suite = loadSuite(name, flags);
  const out = path.join(flags.out, 'measured');
  const exported = await withProgressBar((watching) =>
    runBench(suite, [], { ...truthOptions(flags), ...watching, out }, (folder) =>
      exportExamples(folder, flags.out, flags.holdout),
    ),
  );
  print(flags, exported, [
    ...Object.values(exported.files).map(
      ({ file, examples, functions }) =>
        `Saved ${file}: ${plural(examples, 'example')} of ${plural(functions, 'function')}.`,
    ),
    `Left out: ${plural(exported.leftOut, 'case')} that failed, never ended, had an input cut, or cannot be judged.`,
    ...Object.entries(exported.unjudged).map(
      ([figure, count]) => `Not judged, so in no answer: ${figure} in ${plural(count, 'case')}.`,
    ),
  ]);
}
