import path from 'node:path';
import { STUDY_EXTENSION } from '../study/study';
import { readStudy } from '../study/study-file';
import { REVIEW_EXTENSION } from '../review/format';
import { readReview } from '../review/review-file';
import { readRun } from '../check/run-file';
import type { OutputFlags } from './flags';
import { reviewPrinter } from './print-review';
import { runPrinter } from './print-run';
import { studyPrinter } from './studies';

export function show(file: string, flags: OutputFlags): Promise<void> {
  const extension = path.extname(file).toLowerCase();
  if (extension === STUDY_EXTENSION) return studyPrinter(flags)(readStudy(file));
  if (extension === REVIEW_EXTENSION) return reviewPrinter(flags)(readReview(file));
  return runPrinter(flags)(readRun(file));
}
