import { availableParallelism, machine, type } from 'node:os';
import type { Actual, Chance, Effect, Note } from '../core/actual';
import { chanceDecides } from '../core/gate/chance';
import { newRun } from '../core/new-run';
import type { Run } from '../core/run';
import { relativeTo } from '../host/files';
import type { MessageOf, ProbeMessage } from '../languages/protocol';
import type { Target } from '../languages/target';
import { endAlike, howItEnded } from './endings';
import { lastMessage, runPass, type PassOptions, type PassResult } from './pass';

export interface ObserveOptions {
  timeoutSeconds: number;
  maxMemoryBytes?: number;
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
  /** How often the call has run. */
  calls = 0;
  /** The call has side effects, so each pass runs it only once. */
  sparing = false;
  /** Where the first pass saw the program draw on chance. */
  readonly draws: MessageOf<'chance'>[] = [];
  /** How the first pass went: its length, whether a limit stopped it, and what its probe spoiled. */
  first: { seconds: number; stopped: boolean; spoiled?: string } = { seconds: 0, stopped: false };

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
  async pass(pass: string, options: unknown = {}, variation = 0): Promise<PassResult> {
    return this.start({ pass, options, variation });
  }

  /** Runs the pass that watches for side effects and chance. Its outcome stands until overruled. */
  async firstPass(pass: string, options: unknown): Promise<PassResult> {
    const onMessage = (message: ProbeMessage): void => {
      if (message.type === 'chance') this.draws.push(message);
      if (message.type === 'effect') this.addEffect({ kind: message.kind, what: message.what });
    };
    const result = await this.start({ pass, options, watch: true, onMessage });
    const spoiled = lastMessage(result, 'spoiled')?.reason;
    this.first = { seconds: result.passSeconds, stopped: result.stopped, spoiled };
    const { outcome, output } = result;
    if (this.run.actual.outcome === null && outcome !== null) this.measured({ outcome, output });
    return result;
  }

  /** Why a later pass has no right to its figure, if it has none. */
  whyDistorted(result: PassResult): string | undefined {
    const { outcome, chance } = this.run.actual;
    if (result.stopped && result.outcome?.kind !== 'returned' && result.outcome?.kind !== 'raised')
      return `measuring it took too ${result.ended === 'timeout' ? 'long' : 'much memory'}`;
    if (outcome === null || result.outcome === null) return undefined;
    const byChance = chance?.outcome && lastMessage(result, 'spoiled') === undefined;
    if (byChance && result.outcome.kind === outcome.kind) return undefined;
    if (endAlike(outcome, result.outcome, this.target.language.id)) return undefined;
    return `the call ended otherwise while this was measured: it ${howItEnded(result.outcome)}`;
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

  byChance(chance: Chance): void {
    this.measured({ chance });
    if (!chance.seen) return;
    const steps = (chance.step !== null || chance.threads) && 'which steps it takes';
    const decided = [steps, chance.outcome && 'its result'].filter(Boolean).join(' and ');
    this.note({
      code: 'not-deterministic',
      text: `The call is not deterministic: ${chanceDecides(chance)} ${decided}. Each figure comes from a separate run.`,
    });
  }

  publish(): void {
    this.options.onUpdate?.(this.run);
  }

  private addEffect(effect: Effect): void {
    const { effects = [] } = this.run.actual;
    if (effects.some(({ kind, what }) => kind === effect.kind && what === effect.what)) return;
    this.measured({ effects: [...effects, effect] });
  }

  private async start(wanted: Omit<PassOptions, 'timeoutSeconds'>): Promise<PassResult> {
    const { timeoutSeconds, maxMemoryBytes, signal, schedule } = this.options;
    const limits = { timeoutSeconds, maxMemoryBytes, signal, once: this.sparing };
    const start = async (): Promise<PassResult> => {
      const result = await runPass(this.target, { ...wanted, ...limits });
      this.calls += lastMessage(result, 'done')?.calls ?? 1;
      return result;
    };
    const result = await (schedule ? schedule(wanted.pass, start) : start());
    const runtime = lastMessage(result, 'runtime');
    const testSource = lastMessage(result, 'test')?.source ?? this.run.target.testSource;
    const { version, executable } = runtime ?? this.run.runtime;
    this.change({
      runtime: { ...this.run.runtime, version, executable },
      target: { ...this.run.target, testSource },
    });
    if (!wanted.variation) result.notes.forEach((note) => this.note(note));
    return result;
  }
}
