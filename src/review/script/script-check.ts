import path from 'node:path';
import type { Note } from '../../core/actual';
import { InputError, isAboutTheCall } from '../../core/errors';
import { abbreviate, formatBytes } from '../../core/format';
import { LIMITS } from '../../core/limits';
import type { Source } from '../../core/outline';
import { joinArguments } from '../../core/script';
import { lineOf, sourceOf } from '../../core/step';
import { relativeTo } from '../../host/files';
import { scriptEntry, type ScriptEntry } from '../../languages/project';
import { Observation } from '../../observe/observation';
import { workingFolder } from '../../observe/pass';
import type { PassRunner } from '../../observe/pass-runner';
import { readTrace } from '../../observe/trace';
import { Acceptance } from '../behaviour/acceptance';
import type { Check } from '../behaviour/check';
import type { Change } from '../behaviour/evidence';
import { findingWithoutInput, loadFinding } from '../behaviour/finding';
import { identify } from '../behaviour/identity';
import type { Seeds } from '../behaviour/seeds';
import { onBothSides, SIDES, type Behaviour, type Finding, type Side } from '../format';
import type { ReviewSpec } from '../spec';
import type { Versions } from '../versions/types';
import { compareRuns, type Compared, type Judge } from './differences';
import { runScript, type LeftBehind } from './left-behind';

/** How often a difference must show. A coin would have to fall one way for each version, every time. */
const RUNS = { usual: 3, byChance: 13 };
const CHANCE_SECONDS = 30;
const MOST_DIFFERENCES = 4;
/** A probe tells of no more. */
const MOST_EFFECTS = 20;

/** A script is one case, and what belongs to calls has no place beside it. */
export function scriptSeeds(spec: ReviewSpec, { pairs, projects }: Versions): Seeds {
  const { calls, tests, sizes, observe, ignoreFields, args = [] } = spec;
  const given = {
    '--call': calls,
    '--test': tests,
    '--size': sizes?.values,
    '--observe': observe,
    '--ignore-field': ignoreFields,
  };
  const [other] = Object.entries(given).find(([, list]) => list?.length) ?? [];
  if (other)
    throw new InputError(
      'bad-option',
      `${other} does not go with --script.`,
      'Leave one of them out.',
    );
  const cwd = relativeTo(projects.old.root, workingFolder(projects.old, scriptEntry(spec)));
  const script = { file: pairs[0]!.file.old, args, ...(cwd && { cwd }) };
  return {
    cases: [{ setup: '', call: null, test: null, size: null, script }],
    found: [],
    tests: [],
  };
}

/** Runs both versions as the main program, with the one input that the user gave. */
export class ScriptCheck implements Check {
  readonly given = [];
  readonly remembers = new Map<number, boolean>();
  readonly reached = new Map<string, Set<number>>();
  private readonly sources = onBothSides(() => new Map<string, Source>());
  private readonly runs: LeftBehind[] = [];
  private compared: Compared = { differences: [], unstable: [] };
  private readonly entry: ScriptEntry;
  private readonly acceptance: Acceptance;
  private finding: Finding | null = null;

  constructor(
    spec: ReviewSpec,
    private readonly versions: Versions,
    private readonly passes: PassRunner,
  ) {
    this.entry = scriptEntry(spec);
    this.acceptance = Acceptance.of(spec, versions);
  }

  get varies(): boolean {
    return this.compared.unstable.length > 0;
  }

  get runtime(): string | undefined {
    return this.runs[0]?.result.sent.runtime.at(-1)?.version;
  }

  loaded(side: Side): Map<string, Source> {
    return this.sources[side];
  }

  async run(): Promise<Behaviour> {
    const finding = (this.finding = await this.find());
    if (finding === null && (await this.passes.mayRepeat())) await this.findReached();
    const validInputs = Number(this.runs.length > 1);
    return {
      ...{ finding, valid: { given: validInputs }, validInputs, tests: [], tolerance: 0, seed: 0 },
      ...{ rejectedInputs: 0, rejectedDiffering: 0, rejectedExample: null },
      ...this.acceptance.report,
      written: [...new Set(this.runs.flatMap(({ files }) => [...files.keys()]))],
    };
  }

  notes(): Note[] {
    const { runs, passes } = this;
    const { unstable } = this.compared;
    const { outcome } = runs[0]!.result;
    const said =
      outcome?.kind === 'raised' && outcome.message ? ` (${abbreviate(outcome.message, 120)})` : '';
    const more = unstable.length > 5 ? `, and ${unstable.length - 5} more places` : '';
    const remarks: [boolean, string, string][] = [
      [
        outcome?.kind === 'raised',
        'script-raises',
        `The original raises ${outcome?.kind === 'raised' && outcome.exception}${said}, so that is what was compared. Check its arguments and its input.`,
      ],
      [
        unstable.length > 0,
        'output-varies',
        `This may differ from run to run, so it was not compared: ${unstable.slice(0, 5).join('; ')}${more}.`,
      ],
      [
        runs.some(({ result }) => result.output.cut),
        'output-cut',
        `Only the first ${formatBytes(LIMITS.outputBytes)} of the output was compared.`,
      ],
      [
        passes.effects.some(({ kind }) => kind !== 'write') ||
          runs.some(({ result }) => result.sent.effect.length >= MOST_EFFECTS),
        'effects-not-compared',
        `What it sends, what the programs that it starts write, and files past the first ${MOST_EFFECTS} were not compared.`,
      ],
    ];
    const notes = remarks.filter(([applies]) => applies).map(([, code, text]) => ({ code, text }));
    return [...notes, ...this.acceptance.notes(this.finding)];
  }

  private readonly judge: Judge = (difference, whole) => {
    const { where: place } = difference;
    const root = place.replace(/, line [\d,]+$/, '');
    const subject = joinArguments([this.versions.pairs[0]!.file.old, ...this.entry.args]);
    const change: Change = { scope: 'input', root, place, how: [whole.old, whole.new] };
    const named = { ...difference, ...identify(change, subject) };
    return this.acceptance.accepts(named) ? null : named;
  };

  private async find(): Promise<Finding | null> {
    const { passes, runs, versions } = this;
    passes.say('Running both versions');
    const { result, ending } = await this.runNext();
    if (result.outcome?.kind !== 'returned' && result.outcome?.kind !== 'raised')
      throw new InputError(
        'call-failed',
        `The original ${ending}.`,
        'Give it a smaller input, or raise the timeout.',
      );
    try {
      await this.runNext();
    } catch (error) {
      if (isAboutTheCall(error)) return loadFinding(versions, error.problem);
      throw error;
    }
    const stopAt = performance.now() + CHANCE_SECONDS * 1000;
    const wantsMore = (): boolean => {
      const { differences, unstable } = (this.compared = compareRuns(runs, this.judge));
      if (runs.length < RUNS.usual) return differences.length + unstable.length > 0;
      const byChance = runs.some((run) => run.result.sent.chance.length > 0) || unstable.length > 0;
      return (
        differences.length > 0 &&
        byChance &&
        runs.length < RUNS.byChance &&
        performance.now() < stopAt
      );
    };
    while (wantsMore() && (await passes.mayRepeat())) await this.runNext();
    const differences = this.compared.differences.slice(0, MOST_DIFFERENCES);
    return differences[0] ? { ...findingWithoutInput(differences[0]), differences } : null;
  }

  private async runNext(): Promise<LeftBehind> {
    const {
      runs,
      versions: { projects },
    } = this;
    const names = SIDES.map((side) => path.basename(projects[side].file));
    const run = await runScript(projects[SIDES[runs.length % 2]!], this.entry, names, this.passes);
    runs.push(run);
    return run;
  }

  /** One input may well miss the change, so the new version is traced to see what it ran. */
  private async findReached(): Promise<void> {
    const { entry, passes } = this;
    passes.say('Finding which changed lines ran');
    const observation = new Observation(this.versions.projects.new, entry, passes);
    const result = await observation.pass('trace', { maxSteps: 1 }).catch((error: unknown) => {
      if (!isAboutTheCall(error)) throw error;
    });
    if (result?.outcome?.kind !== this.runs[1]!.result.outcome?.kind || !result) return;
    const { trace, sources } = readTrace(result, observation.run.sources[0]!, entry, 1);
    for (const source of result.sent.source) this.sources.new.set(source.file, source);
    for (const { place } of trace.hits) {
      const { file } = sources[sourceOf(place)]!;
      this.reached.set(file, (this.reached.get(file) ?? new Set<number>()).add(lineOf(place)));
    }
  }
}
