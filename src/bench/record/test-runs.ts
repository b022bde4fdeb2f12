/** Runs a project's tests in as few processes as their runner allows, and keeps what they call. */
import path from 'node:path';
import { isAboutTheCall } from '../../core/errors';
import { groupBy } from '../../core/lists';
import { sum } from '../../core/numbers';
import { seededRandom, shuffled } from '../../core/random';
import { relativeTo } from '../../host/files';
import type { FoundTest } from '../../languages/language';
import { testEntry } from '../../languages/project';
import type { MessagesOf } from '../../languages/protocol';
import { languageOf } from '../../languages/registry';
import { projectRoot, resolveProject } from '../../languages/target';
import { PassRunner } from '../../observe/pass-runner';
import { eachAtMost } from '../runner/each';
import type { Findings, GatherOptions } from './findings';

/** A process takes on no further file once it has this many tests, so that the cores are used. */
const TESTS_PER_PROCESS = 200;

class TestFile {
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
  ) {
    this.root = projectRoot(file);
    this.name = relativeTo(this.root, file);
    this.waiting = new Set(tests);
  }

  get done(): number {
    return this.tests.length - (this.finished ? 0 : this.waiting.size);
  }

  begin(test: string): void {
    this.begun.push(test);
    if (!this.waiting.delete(test)) this.waiting.delete(test.replace(/\[.*/s, ''));
  }
}

/** The files that one process is offered. It takes at least one test of the first. */
type Batch = TestFile[];

/** A folder's files share their interpreter, their runner's settings and their import path. */
function batchesOf(files: TestFile[]): Batch[] {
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

export class TestRuns {
  /** Why some tests did not run. */
  readonly problems = new Set<string>();
  private readonly files: TestFile[];
  private readonly leftOut = new Set<TestFile>();
  private readonly stopAt: number;
  private readonly roots = new Map<string, string>();
  private mayHaveEffects: boolean;

  constructor(
    tests: FoundTest[],
    private readonly options: GatherOptions,
  ) {
    const random = seededRandom(options.seed);
    this.files = [...groupBy(tests, ({ file }) => file)].map(([file, own]) => {
      const ids = own.map(({ id }) => id);
      return new TestFile(file, shuffled(ids, random));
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

  private rootOf(file: string): string {
    if (!this.roots.has(file)) this.roots.set(file, projectRoot(file));
    return this.roots.get(file)!;
  }

  /** Runs one process, and gives what is left to do. */
  private async runBatch(batch: Batch, signal: AbortSignal): Promise<Batch[]> {
    const { runtimes, timeoutSeconds, maxMemoryBytes, confirmRepeat } = this.options;
    const passes = new PassRunner({ timeoutSeconds, maxMemoryBytes, signal, confirmRepeat });
    const [first, ...others] = batch as [TestFile, ...TestFile[]];
    const [entry = first.tests[0]!] = first.waiting;
    const stopAtEffect = !this.mayHaveEffects;
    const named = (name: string): TestFile => batch.find((file) => file.name === name)!;
    const progress = (): number => sum(batch.map((file) => file.begun.length + +file.finished));
    const before = progress();

    const places: MessagesOf<'extract'>['at'][] = [];
    const visited = new Set<TestFile>();
    const tested = new Set<TestFile>();
    const withEffects = new Set<TestFile>();
    let [current, isShared, effectsSeen] = [first, false, 0];
    const blameEffects = (): void => {
      if (passes.effects.length === effectsSeen) return;
      effectsSeen = passes.effects.length;
      for (const file of [current, ...(isShared ? tested : [])]) withEffects.add(file);
    };
    const located = <Item extends { file: string }>(item: Item): Item => ({
      ...item,
      file: path.resolve(first.root, item.file),
    });

    let problem: string | undefined;
    try {
      const { ended } = await passes.run(
        await resolveProject({ file: first.file, runtimes }),
        {
          pass: 'extract',
          entry: testEntry(entry),
          options: {
            files: others.map(({ name }) => name),
            skip: batch.flatMap(({ begun }) => begun),
            seconds: this.secondsLeft(),
            stopAtEffect,
          },
          watch: true,
        },
        {
          on: {
            at: (place) => {
              blameEffects();
              places.push(place);
              isShared = place.file === null;
              if (place.file !== null) visited.add((current = named(place.file)));
              if (place.test === undefined) return;
              tested.add(current);
              current.begin(place.test);
              this.showProgress();
            },
            finished: ({ file, problem }) => {
              named(file).finished = true;
              if (problem) this.problems.add(problem);
            },
            tested: (test) => current.found.tests.push({ file: current.file, ...test }),
            call: (call) =>
              current.found.calls.push({ ...located(call), setup: call.setup || undefined }),
            reached: (given) => {
              const reached = located(given);
              // A project inside this one has another root, where the test's id would mean nothing.
              if (this.rootOf(reached.file) === first.root) current.found.reached.push(reached);
            },
          },
        },
      );
      const how = ended === 'timeout' ? `took over ${timeoutSeconds} s` : 'crashed';
      const test = places.length === 0 ? entry : places.findLast(({ test }) => test)?.test;
      if (ended !== 'done') problem = `${test ?? `A test in ${current.name}`} ${how}.`;
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
      // The error names the first file, which is not at fault once the runner has gone further.
      const name = places.at(-1)?.test ?? current.name;
      problem = places.length > 1 ? `${name} could not be run.` : error.message;
    }
    if (problem) this.problems.add(problem);

    blameEffects();
    if (await passes.mayRepeat()) this.mayHaveEffects ||= effectsSeen > 0;
    else for (const file of withEffects) this.leaveOut(file);
    const stoppedToAsk = stopAtEffect && effectsSeen > 0 && places.length > 0;
    if (places.length === 0) {
      first.begin(entry);
      first.finished ||= first.waiting.size === 0;
    } else if (progress() === before && !stoppedToAsk && this.secondsLeft() > 0) {
      // It could not be loaded, or its runner gets no further with it.
      current.finished = true;
    }
    const left = batch.filter(({ finished }) => !finished);
    const takesSeveral = stoppedToAsk || visited.size > 1;
    return takesSeveral && left.length > 0 ? [left] : left.map((file) => [file]);
  }

  private leaveOut(file: TestFile): void {
    file.finished = true;
    this.leftOut.add(file);
    this.problems.add(`Tests in ${path.basename(file.file)} have side effects, and were left out.`);
  }
}
