import { abbreviate, plural } from '../core/format';
import { safeStem, type FolderKind } from '../results/kind';
import { rowsOf } from './figures/summary';
import { FILES, Folder } from './folder/folder';
import { lockFolder } from './folder/lock';
import { SAVED_PLAN, type Plan } from './folder/plan';
import { benchmarkOf } from './report/benchmark';
import { figuresCsv } from './report/csv';
import { benchDocument } from './report/document';
import type { Benchmark } from './report/view';
import { rowLabel } from './report/words';

export const BENCHMARK: FolderKind<Plan, Benchmark> = {
  ...SAVED_PLAN,
  name: 'benchmark',
  plural: 'benchmarks',
  files: [FILES.plan, FILES.runs, FILES.sources, FILES.answers],
  lock: lockFolder,
  load(dir, reading) {
    const folder = Folder.read(dir);
    return benchmarkOf(folder, reading).finally(() => folder.close());
  },
  stem: ({ summary }) => safeStem(summary.suite),
  describe: (plan) => ({
    title: `Benchmark: ${abbreviate(plan.suite.name, 24)}`,
    summary: [plural(plan.cases.length, 'case'), ...rowsOf(plan).map(rowLabel)].join(', '),
    details: [],
    icon: 'graph',
  }),
  toJson: ({ summary }) => summary,
  toCsv: ({ summary }) => figuresCsv(summary),
  toDocument: benchDocument,
};
