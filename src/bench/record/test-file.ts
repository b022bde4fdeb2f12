/** How far each test file has been run, and which files may share a process. */
import path from 'node:path';
import type { Loading } from '../../core/invocation';
import { groupBy } from '../../core/lists';
import { sum } from '../../core/numbers';
import { relativeTo } from '../../host/files';
import { languageOf } from '../../languages/registry';
import { rootOf } from '../../languages/target';
import type { Findings } from './findings';

/** A process takes on no further file once it has this many tests, so that the cores are used. */
const TESTS_PER_PROCESS = 200;

export class TestFile {
  readonly root: string;
  readonly name: string;
  readonly found: Findings = { calls: [], reached: [], tests: [] };
  /** As the runner names them, so with their parameters. None of these is begun again. */
  readonly begun: string[] = [];
  /** As the file declares them. */
  readonly waiting: Set<string>;
  finished = false;

  constructor(
    readonly file: string,
    readonly tests: string[],
    readonly loading: Loading = {},
  ) {
    this.root = rootOf(file, loading);
    this.name = relativeTo(this.root, file);
    this.waiting = new Set(tests);
  }

  get done(): number {
    return this.tests.length - (this.finished ? 0 : this.waiting.size);
  }

  /** When only further rows of a test may be left, any test serves to name the file. */
  get next(): string {
    const [test = this.tests[0]!] = this.waiting;
    return test;
  }

  begin(test: string): void {
    this.begun.push(test);
    if (!this.waiting.delete(test)) this.waiting.delete(test.replace(/\[.*/s, ''));
  }
}

/** The files that one process is offered. It takes at least one test of the first. */
export type Batch = TestFile[];

/** A folder's files share their interpreter, their runner's settings and their import path. */
export function batchesOf(files: TestFile[]): Batch[] {
  const folders = groupBy(files, ({ file }) => `${languageOf(file).id} ${path.dirname(file)}`);
  return [...folders.values()].flatMap((own) => {
    const batches: Batch[] = [[]];
    for (const file of own) {
      const size = sum(batches.at(-1)!.map(({ tests }) => tests.length));
      if (size >= TESTS_PER_PROCESS) batches.push([]);
      batches.at(-1)!.push(file);
    }
    return batches;
  });
}
