import { availableParallelism, machine, type } from 'node:os';
import type { Actual, Note, Outcome } from '../core/actual';
import { abbreviate } from '../core/format';
import { newRun } from '../core/new-run';
import type { Run } from '../core/run';
import { relativeTo } from '../host/files';
import type { Target } from '../languages/target';
import { lastMessage, runPass, type PassResult } from './pass';

export interface ObserveOptions {
  timeoutSeconds: number;
  signal?: AbortSignal;
  onProgress?: (status: string) => void;
  /** Called with a new `Run` whenever more is known. */
  onUpdate?: (run: Run) => void;
  /** Decides when each pass starts, so that a caller with many calls can keep timed ones apart. */
  schedule?: (pass: string, start: () => Promise<PassResult>) => Promise<PassResult>;
}

export function machineKind(): string {
  const system = { Darwin: 'macOS', Windows_NT: 'Windows' }[type()] ?? type();
  return `${system} ${machine()}, ${availableParallelism()} cores`;
}

/** One call under observation: the run so far, and what its passes have in common. */
export class Observation {
  run: Run;

  constructor(
    readonly target: Target,
    readonly options: ObserveOptions,
  ) {
    const { language, root, call, setup, test, stdin } = target;
    const file = relativeTo(root, target.file);
    const about = { call, setup, test, testSource: null, stdin, function: target.function };
    this.run = newRun(
      {
        file,
        root,
        language: language.id,
        ...about,
        ...(test !== null && { wholeTest: target.function === null }),
      },
      {
        version: language.name,
        executable: target.executable,
        machine: machineKind(),
        memoryMeaning: language.memory.meaning,
        memoryFloorBytes: language.memory.floorBytes,
      },
      {
        file,
        text: target.overrides[target.file]!,
        outline: { statements: [], clauses: [], functions: [] },
      },
    );
  }

  /** Runs a pass and takes in what every pass reports. Nothing is published yet. */
  async pass(pass: string, options: unknown = {}): Promise<PassResult> {
    const { timeoutSeconds, signal, schedule } = this.options;
    const start = (): Promise<PassResult> =>
      runPass(this.target, { pass, options, timeoutSeconds, signal, watch: pass === 'trace' });
    const result = await (schedule ? schedule(pass, start) : start());
    const runtime = lastMessage(result, 'runtime');
    const testSource = lastMessage(result, 'test')?.source ?? this.run.target.testSource;
    const { version, executable } = runtime ?? this.run.runtime;
    this.change({
      runtime: { ...this.run.runtime, version, executable },
      target: { ...this.run.target, testSource },
    });
    result.notes.forEach((note) => this.note(note));
    this.takeOutcome(pass, result);
    return result;
  }

  change(fields: Partial<Run>): void {
    this.run = { ...this.run, ...fields };
  }

  measured(fields: Partial<Actual>): void {
    this.change({ actual: { ...this.run.actual, ...fields } });
  }

  notMeasured(figure: keyof Actual['notMeasured'], reason: string): void {
    this.measured({ notMeasured: { ...this.run.actual.notMeasured, [figure]: reason } });
  }

  note(note: Note): void {
    if (this.run.notes.some(({ code }) => code === note.code)) return;
    this.change({ notes: [...this.run.notes, note] });
  }

  notDeterministic(evidence: string): void {
    this.note({
      code: 'not-deterministic',
      text: `The call is not deterministic: ${evidence}. Each figure comes from a separate run.`,
    });
  }

  publish(): void {
    this.options.onUpdate?.(this.run);
  }

  private takeOutcome(pass: string, { outcome, output }: PassResult): void {
    // A slow probe that runs out of time says nothing about the call itself.
    const probeTooSlow = outcome?.kind === 'timeout' && pass !== 'trace' && pass !== 'time';
    if (outcome === null || probeTooSlow) return;
    const known = this.run.actual.outcome;
    if (known === null) this.measured({ outcome, output });
    else if (gist(known) !== gist(outcome)) {
      const [first, second] = [known, outcome].map((one) => abbreviate(gist(one), 60));
      this.notDeterministic(`one pass ${first}, and another ${second}`);
    }
  }
}

/** What must be the same in every pass. Text for display may hold an address, so it is left out. */
function gist(outcome: Outcome): string {
  switch (outcome.kind) {
    case 'returned':
      return `returned ${outcome.literal ? outcome.value : 'an object'}`;
    case 'raised':
      return `raised ${outcome.exception}`;
    case 'timeout':
      return 'timed out';
    case 'crashed':
      return 'crashed';
  }
}
