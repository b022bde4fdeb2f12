import { abbreviate, plural } from '../core/format';
import { safeStem, type FolderKind } from '../results/kind';
import { FILES, SAVED_PLAN, type Plan } from './folder/plan';
import { benchDocument } from './report/document';
import type { Benchmark } from './report/view';

/** Whatever lists or opens any result loads this, so what scores a folder is loaded on first use. */
export const BENCHMARK: FolderKind<Plan, Benchmark> = {
  ...SAVED_PLAN,
  name: 'benchmark',
  plural: 'benchmarks',
  files: [FILES.plan, FILES.runs, FILES.sources, FILES.answers],
  lock: async (dir) => (await import('./folder/lock')).lockFolder(dir),
  load: async (dir, reading) => (await import('./report/benchmark')).readBenchmark(dir, reading),
  stem: ({ summary }) => safeStem(summary.suite),
  describe: (plan) => ({
    title: `Benchmark: ${abbreviate(plan.suite.name, 24)}`,
    summary: plural(plan.cases.length, 'case'),
    models: [...new Set(plan.contestants.map(({ model }) => model))],
    details: [],
    icon: 'graph',
  }),
  toJson: ({ summary }) => summary,
  toCsv: async ({ summary }) => (await import('./report/csv')).figuresCsv(summary),
  toDocument: benchDocument,
};
