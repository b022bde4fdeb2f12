/** Runs a project's tests in as few processes as their runner allows, and keeps what they call. */
import path from 'node:path';
import { isAboutTheCall } from '../../core/errors';
import { groupBy } from '../../core/lists';
import { sum } from '../../core/numbers';
import { seededRandom, shuffled } from '../../core/random';
import type { FoundTest } from '../../languages/language';
import { testEntry } from '../../languages/project';
import { projectOptionsIn, resolveProject } from '../../languages/target';
import { PassRunner } from '../../observe/pass-runner';
import { eachAtMost } from '../runner/each';
import type { Findings, GatherOptions } from './findings';
import { ProcessLog } from './process-log';
import { batchesOf, TestFile, type Batch } from './test-file';

export class TestRuns {
  /** Why some tests did not run. */
  readonly problems = new Set<string>();
  private readonly files: TestFile[];
  private readonly leftOut = new Set<TestFile>();
  private readonly stopAt: number;
  private mayHaveEffects: boolean;

  constructor(
    tests: FoundTest[],
    private readonly options: GatherOptions,
  ) {
    const random = seededRandom(options.seed);
    this.files = [...groupBy(tests, ({ file }) => file)].map(([file, own]) => {
      const ids = own.map(({ id }) => id);
      return new TestFile(file, shuffled(ids, random), options);
    });
    this.stopAt = performance.now() + options.seconds * 1000;
    this.mayHaveEffects = options.confirmRepeat === undefined;
  }

  /** In rounds, so that a file is never in two processes, and each has a turn if time runs out. */
  async run(): Promise<Findings> {
    const { jobs, signal, seconds } = this.options;
    this.showProgress();
    for (let batches = batchesOf(this.files); batches.length > 0 && this.secondsLeft() > 0;) {
      const next: Batch[][] = [];
      await eachAtMost(batches.entries(), jobs, signal, async ([at, batch], signal) => {
        if (this.secondsLeft() > 0) next[at] = await this.runBatch(batch, signal);
        this.showProgress();
      });
      batches = next.flat();
    }
    if (this.files.some(({ finished }) => !finished))
      this.problems.add(`Not every test was run within ${seconds} s.`);
    const kept = this.files.filter((file) => !this.leftOut.has(file)).map(({ found }) => found);
    return {
      calls: kept.flatMap(({ calls }) => calls),
      reached: kept.flatMap(({ reached }) => reached),
      tests: kept.flatMap(({ tests }) => tests),
    };
  }

  private secondsLeft(): number {
    return (this.stopAt - performance.now()) / 1000;
  }

  private showProgress(): void {
    const done = sum(this.files.map((file) => file.done));
    const total = sum(this.files.map(({ tests }) => tests.length));
    this.options.onProgress?.({ doing: 'Running tests', done, total });
  }

  /** Runs one process, and gives what is left to do. */
  private async runBatch(batch: Batch, signal: AbortSignal): Promise<Batch[]> {
    const { timeoutSeconds, maxMemoryBytes, confirmRepeat } = this.options;
    const passes = new PassRunner({ timeoutSeconds, maxMemoryBytes, signal, confirmRepeat });
    const log = new ProcessLog(batch, passes.effects, () => this.showProgress());
    const [first, stopAtEffect] = [batch[0]!, !this.mayHaveEffects];
    const progress = (): number => sum(batch.map((file) => file.begun.length + +file.finished));
    const before = progress();
    const problem = await this.extract(batch, passes, log, stopAtEffect);
    for (const each of [...log.problems, ...(problem ? [problem] : [])]) this.problems.add(each);

    const withEffects = log.withEffects();
    if (await passes.mayRepeat()) this.mayHaveEffects ||= withEffects.length > 0;
    else for (const file of withEffects) this.leaveOut(file);
    const stoppedToAsk = stopAtEffect && withEffects.length > 0 && log.places.length > 0;
    if (log.places.length === 0) {
      first.begin(first.next);
      first.finished ||= first.waiting.size === 0;
    } else if (progress() === before && !stoppedToAsk && this.secondsLeft() > 0) {
      // It could not be loaded, or its runner gets no further with it.
      log.current.finished = true;
    }
    const left = batch.filter(({ finished }) => !finished);
    const takesSeveral = stoppedToAsk || log.places.some(({ file }) => file !== first.name);
    return takesSeveral && left.length > 0 ? [left] : left.map((file) => [file]);
  }

  /** Gives what went wrong, if anything did. */
  private async extract(
    batch: Batch,
    passes: PassRunner,
    log: ProcessLog,
    stopAtEffect: boolean,
  ): Promise<string | undefined> {
    const [{ file, next }, { places }] = [batch[0]!, log];
    const options = {
      files: batch.slice(1).map(({ name }) => name),
      skip: batch.flatMap(({ begun }) => begun),
      seconds: this.secondsLeft(),
      stopAtEffect,
    };
    try {
      const { ended } = await passes.run(
        await resolveProject({ file, ...projectOptionsIn(this.options) }),
        { pass: 'extract', entry: testEntry(next), options, watch: true },
        { on: log.listeners },
      );
      // A runner may outlive the worker that a test ended.
      const lostWorker = places.at(-1)?.test && !log.current.finished && this.secondsLeft() > 0;
      if (ended === 'done' && !lostWorker) return undefined;
      const test = places.findLast(({ test }) => test)?.test ?? next;
      return `${test} ${ended === 'timeout' ? `took over ${passes.timeoutSeconds} s` : 'crashed'}.`;
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
      // The error names the first file, which is not at fault once the runner has gone further.
      const name = places.at(-1)?.test ?? log.current.name;
      return places.length > 1 ? `${name} could not be run.` : error.message;
    }
  }

  private leaveOut(file: TestFile): void {
    file.finished = true;
    this.leftOut.add(file);
    this.problems.add(`Tests in ${path.basename(file.file)} have side effects, and were left out.`);
  }
}
