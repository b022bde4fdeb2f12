import { BENCHMARK } from './bench/kind';
import { RUN } from './check/kind';
import type { ResultKind } from './results/kind';
import { CHANGES } from './review/changes/kind';
import { REVIEW } from './review/kind';
import { STUDY } from './study/kind';

/** Every kind of result. Each also needs its entry under `customEditors` in package.json. */
export const KINDS: readonly ResultKind[] = [RUN, REVIEW, CHANGES, STUDY, BENCHMARK];
