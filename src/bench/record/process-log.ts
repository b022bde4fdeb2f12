/** Follows one process through its test files, and gives each finding and side effect to its file. */
import path from 'node:path';
import type { Effect } from '../../core/actual';
import type { MessagesOf } from '../../languages/protocol';
import { rootOf } from '../../languages/target';
import type { Listeners } from '../../observe/report-file';
import type { Batch, TestFile } from './test-file';

export class ProcessLog {
  /** Where it has been, in order. A probe that runs one test alone tells of none. */
  readonly places: MessagesOf<'extract'>['at'][] = [];
  readonly problems: string[] = [];
  current: TestFile;
  private readonly tested = new Set<TestFile>();
  private readonly blamed = new Set<TestFile>();
  private readonly roots = new Map<string, string>();
  private effectsSeen = 0;

  /** `effects` grows as the process runs. */
  constructor(
    private readonly batch: Batch,
    private readonly effects: readonly Effect[],
    private readonly onTest: () => void,
  ) {
    this.current = batch[0]!;
  }

  readonly listeners: Listeners<MessagesOf<'extract'>> = {
    at: (place) => {
      this.blame();
      this.places.push(place);
      if (place.file !== null) this.current = this.named(place.file);
      if (place.test === undefined) return;
      this.tested.add(this.current);
      this.current.begin(place.test);
      this.onTest();
    },
    finished: ({ file, problem }) => {
      this.named(file).finished = true;
      if (problem) this.problems.push(problem);
    },
    tested: (test) => this.current.found.tests.push({ file: this.current.file, ...test }),
    call: (call) =>
      this.current.found.calls.push({ ...this.located(call), setup: call.setup || undefined }),
    reached: (given) => {
      const reached = this.located(given);
      if (!this.roots.has(reached.file))
        this.roots.set(reached.file, rootOf(reached.file, this.current.loading));
      // A project inside this one has another root, where the test's id would mean nothing.
      if (this.roots.get(reached.file) === this.current.root)
        this.current.found.reached.push(reached);
    },
  };

  withEffects(): TestFile[] {
    this.blame();
    return [...this.blamed];
  }

  private blame(): void {
    if (this.effects.length === this.effectsSeen) return;
    this.effectsSeen = this.effects.length;
    const sharers = this.places.at(-1)?.file === null ? this.tested : [];
    for (const file of [this.current, ...sharers]) this.blamed.add(file);
  }

  private named(name: string): TestFile {
    return this.batch.find((file) => file.name === name)!;
  }

  private located<Item extends { file: string }>(item: Item): Item {
    return { ...item, file: path.resolve(this.current.root, item.file) };
  }
}
