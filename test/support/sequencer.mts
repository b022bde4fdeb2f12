import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Short files that take long. Vitest goes by size, and would leave them to run alone at the end. */
const SLOW = [
  'test/api/package.test.ts',
  'test/predict/local-model.test.ts',
  'test/debug/recorder.test.ts',
  'test/check/damaged-run.test.ts',
  'test/python/generated.test.ts',
  'test/core/fairness.test.ts',
  'test/results/formats.test.ts',
];

const isSlow = ({ moduleId }: TestSpecification): boolean =>
  SLOW.some((file) => moduleId.endsWith(file));

export default class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    // A project's files stay together, since a worker ends when the next file is another project's.
    return [...new Set(sorted.map(({ project }) => project))].flatMap((project) => {
      const own = sorted.filter((file) => file.project === project);
      return [...own.filter(isSlow), ...own.filter((file) => !isSlow(file))];
    });
  }
}
