import { types } from 'node:util';
import { InputError } from '../../../../core/errors';
import { KEEP } from '../../../inputs';
import type { OptionsOf } from '../../../protocol';
import type { TrialReport, TrialRequest } from '../../../trial';
import { attempt, NeverSettles, type Ending } from '../attempt';
import { withOwnBuiltins } from '../builtins';
import { loadBundle } from '../bundles';
import { now } from '../clock';
import type { LoadedProject, Scope } from '../load/project';
import { failureOf, openProject, servePass, type Probe } from '../probe';
import { processorUse } from '../resources/process';
import { Coverage } from '../review/coverage';
import { OVERDUE, settledWithin } from '../review/deadline';
import { Guard } from '../review/guard';
import { ObjectReader, takeItems } from '../review/objects';
import { Output } from '../review/output';
import { Pending } from '../review/pending';
import { seedRandom } from '../review/seeding';
import { isIterator, Snapshot } from '../review/snapshot';
import { MOST_FILES, Written } from '../review/written';
import { describe, describeThrown } from '../values/describe';

/** The set-up's variables are its own, so its last line hands over functions that read them. */
const HAND_OVER = '__foretrace_readers__';
/** Compiling an input may first load a part of the compiler. */
const LEAST_SETUP_SECONDS = 2;
const OBSERVE_SECONDS = 2;
const MOST_DRAWN = 1_000_000;
const RESULT_CHARS = 200;

type Reader = (result?: unknown) => unknown;

const isPlainIterator = (value: unknown): value is Iterable<unknown> =>
  isIterator(value) && !types.isGeneratorObject(value);

class TrialRunner {
  /** An input was stopped halfway, so the project must load anew, or the process be replaced. */
  spoilt: 'project' | 'process' | null = null;
  private readonly options: OptionsOf<'behaviour'>;
  private readonly project: LoadedProject;
  private readonly coverage: Coverage;
  private readonly guard: Guard;
  private readonly written: Written;
  private readonly pending = new Pending();
  private readonly outputs = [new Output(process.stdout), new Output(process.stderr)] as const;
  private scope: Scope | undefined;
  private kept = new Map<number, unknown>();
  private readers: Reader[] = [];
  private lastResult: unknown;

  constructor(private readonly probe: Probe<'behaviour'>) {
    const { request, channel } = probe;
    this.options = request.options;
    this.coverage = new Coverage(this.options.files, channel);
    // The last to be made is the first to hear of a write, and the guard may forbid it.
    this.written = new Written(request);
    this.guard = new Guard(request.dir, request.cacheDir);
    this.project = openProject(probe, 'steps', this.coverage);
    loadBundle('compiler');
    // A warning names the process, and is shown only once.
    process.removeAllListeners('warning');
    Object.defineProperties(globalThis, {
      [KEEP]: { value: (index: number, value: unknown) => (this.kept.set(index, value), value) },
      [HAND_OVER]: { value: (readers: Reader[]) => (this.readers = readers) },
    });
  }

  async load(): Promise<void> {
    if (!this.options.unseeded) seedRandom();
    Object.assign(this.guard, { tried: null, active: this.options.seeking === true });
    this.scope = await this.project.load().finally(() => {
      const { tried } = this.guard;
      // While seeking, the guard stays on for the timers that loading has set.
      if (tried === null) return;
      throw new InputError('unsupported', `Loading the file acts outside its process (${tried}).`);
    });
    this.spoilt = null;
  }

  async run(wanted: TrialRequest): Promise<TrialReport> {
    if (!this.options.unseeded) seedRandom();
    this.probe.rewindStdin();
    this.kept = new Map();
    const loadLines = this.coverage.take();
    for (const output of this.outputs) output.take();
    const goBack = wanted.elsewhere ? withOwnBuiltins(() => this.guard.goElsewhere()) : undefined;
    Object.assign(this.guard, { tried: null, active: wanted.guarded });
    this.written.begin();
    let trial = await this.tryInput(wanted);
    goBack?.();
    this.guard.active = this.options.seeking === true;
    if (this.guard.tried !== null) {
      trial = {
        ending: 'blocked',
        message: this.guard.tried,
        triedToWrite: this.guard.triedToWrite,
      };
      this.spoilt ??= 'project';
    }
    return { ...trial, lines: this.coverage.take(), loadLines };
  }

  private async tryInput(wanted: TrialRequest): Promise<TrialReport> {
    const { variables, seconds } = wanted;
    const readers = withOwnBuiltins(() =>
      [
        ...variables.map((name) => `()=>${name}`),
        ...this.options.observe.map((text) => `(result)=>(${text}\n)`),
      ].join(),
    );
    const setup = `${wanted.setup}\n;${HAND_OVER}([${readers}]);`;
    let began = now();
    let returned = false;
    const untilReturn = <Value>(started: Value): Value => ((returned = true), started);
    let ending: Ending | typeof OVERDUE = OVERDUE;
    try {
      const prepare = (): Promise<() => unknown> => this.scope!.prepare(setup, wanted.call);
      // A deadline costs a thread, which an empty set-up does not need.
      const call = await (wanted.setup === ''
        ? prepare()
        : settledWithin(Math.max(seconds, LEAST_SETUP_SECONDS), prepare));
      if (this.options.seeking) {
        this.coverage.take();
        began = now();
      }
      const drawn = (value: unknown): unknown =>
        isPlainIterator(value) ? takeItems(value, MOST_DRAWN) : value;
      const begin = (): void => this.pending.begin();
      const end = (): void => void (this.coverage.hasRun = false);
      if (call !== OVERDUE)
        ending = await settledWithin(seconds, () =>
          untilReturn(attempt(() => drawn(call()), begin, end)),
        );
    } catch (error) {
      return { ending: 'invalid', message: failureOf(error).problem };
    }
    if (ending === OVERDUE) {
      // What it was waiting for could go on during the next input.
      this.spoilt = returned ? 'process' : 'project';
      return { ending: 'timeout', seconds };
    }
    if (ending.kind === 'raised' && ending.fatal) this.spoilt = 'process';
    if (ending.kind === 'raised' && ending.error instanceof NeverSettles)
      return {
        ending: 'timeout',
        seconds,
        message: 'waits for a promise that nothing is left to settle',
      };
    const taken = (now() - began) / 1000;
    this.probe.channel.send({ type: 'started' });
    const pending = this.options.seeking ? '' : await this.pending.end(() => this.coverage.hasRun);
    const [stdout, stderr] = [this.outputs[0].take(), this.outputs[1].take()];
    const values = withOwnBuiltins(() => this.valuesOf(ending, wanted));
    return {
      ...values,
      stdout,
      stderr,
      seconds: taken,
      ...(ending.kind === 'returned' && { pending }),
    };
  }

  private valuesOf(
    ending: Ending,
    { setup, call, variables, elsewhere, describes }: TrialRequest,
  ): TrialReport {
    if (this.options.seeking && ending.kind === 'returned')
      return { ending: 'returned', result: describe(ending.value, RESULT_CHARS).value };
    const objects = new ObjectReader();
    const snapshot = new Snapshot(objects);
    const value = ending.kind === 'returned' ? ending.value : undefined;
    const named = variables.map((name, at): [string, unknown] => [name, this.readers[at]!()]);
    const files = this.written.end(setup + call, [...named, ['result', value]], !!elsewhere);
    const given = this.kept.get(0);
    this.kept.delete(0);
    let trial: TrialReport;
    if (ending.kind === 'returned') {
      const result = snapshot.add(value, true);
      const reused =
        typeof result === 'number' && snapshot.nodes[result]!.mutable && value === this.lastResult;
      trial = {
        ending: 'returned',
        result,
        reused,
        lazy: isIterator(given) || types.isGeneratorObject(given),
        drawn: isPlainIterator(given) && (value as unknown[]).length < MOST_DRAWN,
      };
      this.lastResult = value;
    } else {
      const thrown = describeThrown(ending.error);
      // A helper may build the error, so a class that the language lacks is a sign too.
      const isOwn = types.isNativeError(ending.error) && !(thrown.exception in globalThis);
      const deliberate =
        thrown.exception !== 'AssertionError' && (isOwn || this.coverage.hasJustThrown());
      trial = { ending: 'raised', ...thrown, deliberate };
    }
    trial.variables = named.map(([name, variable]) => [name, snapshot.add(variable)]);
    trial.operands = [...this.kept].map(([index, operand]) => [index, snapshot.add(operand)]);
    snapshot.relate();
    if (describes) {
      const values = [value, ...named.map(([, variable]) => variable), ...this.kept.values()];
      trial.classes = values.flatMap((one) => objects.classOf(one));
    }
    return {
      ...trial,
      files,
      observed: this.options.observe.map((expression, at) => {
        snapshot.forget();
        const read = this.readers[variables.length + at]!;
        return [
          expression,
          snapshot.add(
            objects.attempt(() => read(value), OBSERVE_SECONDS),
            true,
          ),
        ];
      }),
      nodes: snapshot.nodes,
      cut: snapshot.cut || files.length > MOST_FILES,
    };
  }
}

servePass<'behaviour'>(async (probe) => {
  const { inputs, budgetSeconds, seeking } = probe.request.options;
  const trials = new TrialRunner(probe);
  await trials.load();
  let stopAt = now() + budgetSeconds * 1000;
  for (const [index, wanted] of inputs.entries()) {
    if (index > 0 && (now() > stopAt || trials.spoilt === 'process')) return;
    probe.channel.send({ type: 'started' });
    try {
      if (index > 0 && (wanted.fresh || trials.spoilt)) {
        // Loading is not guarded, and would let an earlier input's timers fire.
        if (process.getActiveResourcesInfo().some((kind) => /^(Timeout|Immediate)$/.test(kind)))
          return;
        await trials.load();
      }
    } catch {
      // Its modules do not load twice, so the rest need a new process.
      return;
    }
    const [began, before] = [now(), seeking ? processorUse() : undefined];
    const trial = await trials.run(wanted);
    if (before && trial.seconds) {
      const waited = ((processorUse()?.waited ?? before.waited) - before.waited) * 1000;
      trial.seconds *= Math.max(0, 1 - waited / (now() - began));
      stopAt += waited;
    }
    probe.channel.send({ type: 'trial', ...trial });
  }
});
