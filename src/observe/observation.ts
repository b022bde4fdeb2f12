import { availableParallelism, machine, type } from 'node:os';
import type { Actual, Chance, Note, Sampled } from '../core/actual';
import { isOfNotebook } from '../core/cells';
import { isAboutTheCall } from '../core/errors';
import { chanceDecides } from '../core/gate/chance';
import { newRun } from '../core/new-run';
import type { Status } from '../core/progress';
import type { Run } from '../core/run';
import { relativeTo } from '../host/files';
import type { Entry } from '../languages/project';
import type {
  CommonMessages,
  EntryOf,
  EntryPass,
  OptionsOf,
  PassRequest,
} from '../languages/protocol';
import type { Project } from '../languages/target';
import { endAlike, howItEnded } from './endings';
import { LoadedFiles } from './loaded-files';
import {
  workingFolder,
  type AnyPassResult,
  type PassResult,
  type PassSettings,
  type PassSoFar,
} from './pass';
import type { PassRunner } from './pass-runner';
import { passProgress } from './progress';

export function machineKind(): string {
  const system = { Darwin: 'macOS', Windows_NT: 'Windows' }[type()] ?? type();
  return `${system} ${machine()}, ${availableParallelism()} cores`;
}

/** How the first pass went. */
interface FirstPass extends Pick<AnyPassResult, 'callSeconds' | 'highestBytes' | 'stopped'> {
  /** With its start-up. */
  seconds: number;
  /** What its probe spoiled. */
  spoiled?: string;
}

export interface Audience {
  onUpdate?: (run: Run) => void;
  /** Has a line for each pass while it runs. */
  status?: Status;
}

/** The run of one entry, as its passes build it up. */
export class Observation {
  run: Run;
  /** Where the first pass saw the program draw on chance. */
  readonly draws: CommonMessages['chance'][] = [];
  first: FirstPass = { seconds: 0, callSeconds: null, highestBytes: 0, stopped: false };
  /** How long the untouched call took, also when its time is not asked for. */
  untouchedSeconds: number | null = null;

  constructor(
    readonly project: Project,
    readonly entry: Entry,
    readonly passes: PassRunner,
    private readonly audience: Audience = {},
  ) {
    const { language, root, stdin, given, realDatabase, overrides } = project;
    const cells = project.cells?.map(({ file, ...cell }) => ({ text: overrides[file]!, ...cell }));
    const file = relativeTo(root, project.file);
    const unsaved = Object.keys(project.overrides)
      .filter((other) => other !== project.file && !isOfNotebook(other))
      .map((other) => relativeTo(root, other));
    const cwd = relativeTo(root, workingFolder(project, entry));
    this.run = newRun(
      {
        ...given,
        file,
        root,
        ...(given.root && { rootGiven: true }),
        ...(realDatabase && { realDatabase }),
        language: language.id,
        call: entry.kind === 'call' ? entry.call : null,
        setup: entry.setup,
        test: entry.kind === 'test' ? entry.test : null,
        testSource: null,
        stdin,
        function: entry.function,
        ...(entry.kind === 'test' && { wholeTest: entry.function === null }),
        ...(entry.kind === 'script' && { script: true, args: entry.args }),
        ...(cwd && { cwd }),
        ...(cells && { cell: cells.length, cells }),
        ...(unsaved.length > 0 && { unsaved }),
      },
      {
        version: language.name,
        executable: project.executable,
        machine: machineKind(),
        memoryMeaning: language.memory.meaning,
        memoryFloorBytes: language.memory.floorBytes,
        ...(language.compiling && { compiling: language.compiling }),
      },
      {
        file,
        text: project.overrides[project.file]!,
        outline: { statements: [], clauses: [], functions: [] },
      },
    );
    for (const note of project.notes ?? []) this.note(note);
  }

  /** The untouched call's time, as well as it is known so far. */
  get seconds(): number | null {
    return this.run.actual.seconds ?? this.untouchedSeconds;
  }

  /** Runs a pass and takes in what every pass reports. Nothing is published yet. */
  async pass<P extends EntryPass>(
    pass: P,
    options: OptionsOf<P>,
    {
      on,
      onTick,
      timeoutSeconds = this.passes.timeoutSeconds,
      ...how
    }: Pick<PassRequest, 'watch' | 'variation' | 'once'> &
      Partial<Pick<PassSettings<P>, 'on' | 'onTick' | 'timeoutSeconds'>> = {},
  ): Promise<PassResult<P>> {
    const request = { pass, entry: this.entry as EntryOf<P>, options, ...how };
    const { status } = this.audience;
    const tick = (soFar: PassSoFar<P>): void => {
      const callSeconds = this.seconds ?? this.first.callSeconds;
      status?.set(request, passProgress(request, soFar, callSeconds));
      onTick?.(soFar);
    };
    const result = await this.passes
      .run(this.project, request, { on, onTick: tick, timeoutSeconds })
      .finally(() => status?.clear(request));
    if (!how.variation) this.takeIn(result);
    return result;
  }

  takeIn({ sent }: AnyPassResult): void {
    const { runtime, target } = this.run;
    this.change({
      runtime: { ...runtime, ...sent.runtime.at(-1) },
      target: { ...target, testSource: sent.test.at(-1)?.source ?? target.testSource },
    });
    for (const note of sent.note) this.note(note);
  }

  /** Runs the pass that watches for side effects and chance. Its outcome stands until overruled. */
  async firstPass<P extends EntryPass>(
    pass: P,
    options: OptionsOf<P>,
    onTick?: PassSettings<P>['onTick'],
  ): Promise<PassResult<P>> {
    const files = new LoadedFiles(this.project);
    const loaded = ({ file }: CommonMessages['loaded']): void => files.add(file);
    const on = { loaded } as PassSettings<P>['on'];
    const result = await this.pass(pass, options, { watch: true, on, onTick });
    this.loaded(await files.all());
    const { effects } = this.passes;
    if (effects.length > 0) this.measured({ effects: [...effects] });
    this.draws.push(...result.sent.chance);
    const spoiled = result.sent.spoiled.at(-1)?.reason;
    const { outcome, output, passSeconds: seconds, callSeconds, highestBytes, stopped } = result;
    this.first = { seconds, callSeconds, highestBytes, stopped, spoiled };
    if (this.run.actual.outcome === null && outcome !== null) this.measured({ outcome, output });
    return result;
  }

  /** Why a later pass has no right to its figure, if it has none. */
  whyDistorted(result: AnyPassResult): string | undefined {
    const { outcome, chance } = this.run.actual;
    if (result.stopped && result.outcome?.kind !== 'returned' && result.outcome?.kind !== 'raised')
      return `measuring it took too ${result.ended === 'timeout' ? 'long' : 'much memory'}`;
    if (outcome === null || result.outcome === null) return undefined;
    const byChance = chance?.outcome && result.sent.spoiled.length === 0;
    if (byChance && result.outcome.kind === outcome.kind) return undefined;
    if (endAlike(outcome, result.outcome, this.project.language.id)) return undefined;
    return `the call ended otherwise while this was measured: it ${howItEnded(result.outcome)}`;
  }

  /** Why no further pass is worth running, if there is a reason. */
  whyUnfinished(): string | undefined {
    const kind = this.run.actual.outcome?.kind;
    if (kind === 'timeout') return 'the call timed out';
    return kind === 'crashed' ? 'the call crashed' : undefined;
  }

  /** Once one pass has run the call, a set-up that fails when repeated loses only later figures. */
  async orReason<Found>(measure: () => Promise<Found>): Promise<Found | string> {
    try {
      return await measure();
    } catch (error) {
      const { outcome, trace } = this.run.actual;
      const ranBefore = outcome !== null || trace !== null;
      if (!isAboutTheCall(error) || !ranBefore) throw error;
      this.note({ code: 'not-repeatable', text: `A later pass failed. ${error.message}` });
      return 'the call could not be run again';
    }
  }

  change(fields: Partial<Run>): void {
    this.run = { ...this.run, ...fields };
  }

  loaded(digests: Record<string, string>): void {
    if (Object.keys(digests).length > 0)
      this.change({ loaded: { ...this.run.loaded, ...digests } });
  }

  measured(fields: Partial<Actual>): void {
    this.change({ actual: { ...this.run.actual, ...fields } });
  }

  notMeasured(figure: keyof Actual['notMeasured'], reason: string): void {
    this.measured({ notMeasured: { ...this.run.actual.notMeasured, [figure]: reason } });
  }

  sampled(figure: keyof NonNullable<Actual['sampled']>, sampled: Sampled | undefined): void {
    if (sampled) this.measured({ sampled: { ...this.run.actual.sampled, [figure]: sampled } });
  }

  note(note: Note): void {
    if (this.run.notes.some(({ code }) => code === note.code)) return;
    this.change({ notes: [...this.run.notes, note] });
  }

  byChance(chance: Chance): void {
    this.measured({ chance });
    if (!chance.seen) return;
    const steps =
      (chance.step !== null || chance.threads || chance.lines?.length) && 'which steps it takes';
    const decided = [steps, chance.outcome && 'its result', chance.printed && 'what it prints']
      .filter(Boolean)
      .join(' and ');
    this.note({
      code: 'not-deterministic',
      text: `The call is not deterministic: ${chanceDecides(chance)} ${decided}. Each figure comes from a separate run.`,
    });
  }

  publish(): void {
    this.audience.onUpdate?.(this.run);
  }
}
