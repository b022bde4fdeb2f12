/** Runs the reviews of a change set, and none of them twice. */
import { existsSync } from 'node:fs';
import type { Note } from '../../core/actual';
import { groupBy } from '../../core/lists';
import { listed } from '../../document/words';
import { relativeTo } from '../../host/files';
import { languageOf } from '../../languages/registry';
import {
  projectOptionsIn,
  resolveProject,
  rootOf,
  type Project,
  type ProjectOptions,
} from '../../languages/target';
import { onBothSides, type Review } from '../format';
import { review } from '../review';
import type { ReviewOptions, ReviewSpec } from '../spec';
import { BUDGET_SECONDS } from '../speed/measure';
import { placedFunctions } from '../versions/changes';
import { TimeShare, unshared, type Shared } from '../versions/shared';
import type { Versions, Watched } from '../versions/types';
import { dataNotes } from '../versions/versions';
import { growingSeconds } from '../workloads/grow';
import { goesWith, oldName, type Change, type ReadFile } from './changed';
import { reverted } from './revert';
import type { Sides } from './sides';
import type { ChangesSpec } from './spec';

/** A way into the code: a function whose workloads are to be found, or what the user gave. */
export interface Entry {
  file: ReadFile;
  /** As the new version calls it. */
  name?: string;
  change?: Change;
  given?: Pick<ReviewSpec, 'calls' | 'tests' | 'sizes' | 'script' | 'args' | 'cwd'>;
}

export interface Outcome {
  entry: Entry;
  /** The changes that were taken out of the new version. */
  without: readonly Change[];
  review: Review;
  /** The changed functions that ran. */
  ran: ReadonlySet<Change>;
  /** Those that did not, with their lines in the text that ran. */
  idle: Watched[];
  /** The changed files that either version loaded. */
  loaded: ReadonlySet<ReadFile>;
  entryRan: boolean;
}

/** `full`: with timing and the models' claims. `replay`: only the given input. */
export type Depth = 'full' | 'behaviour' | 'replay';

const OWN_FIELDS = [
  'repository',
  'base',
  'head',
  'paths',
  'ref',
  'overrides',
  'function',
  'calls',
  'tests',
  'sizes',
  'script',
  'args',
  'cwd',
  'cell',
];

/** Growing and testing go by the timeout, which a user raises on a slow machine. */
function timeFor({ budget }: ChangesSpec, options: ReviewOptions): Shared['time'] {
  const growing = growingSeconds(options);
  const share = (most: number, whole: number): TimeShare =>
    new TimeShare(whole, { least: most / 10, most });
  return {
    growing: share(growing, growing),
    testing: new TimeShare(growing, { least: 0, most: growing }),
    timing: budget === undefined ? share(BUDGET_SECONDS, 2 * BUDGET_SECONDS) : unshared(budget),
  };
}

export class Reviewer {
  /** Every review but the replays, in order. */
  readonly outcomes: Outcome[] = [];
  /** What the user is told before each status, such as which function it is about. */
  doing = '';
  private readonly runs = new Map<string, Promise<Outcome>>();
  private readonly changes: Change[];
  private readonly time: Shared['time'];
  private readonly done = new Map<string, Shared['done']['old']>();

  constructor(
    private readonly spec: ChangesSpec,
    private readonly options: ReviewOptions,
    private readonly sides: Sides,
    private readonly files: readonly ReadFile[],
    /** Other changed files, which the code may open. */
    private readonly data: readonly string[],
  ) {
    this.changes = files.flatMap(({ changes }) => changes);
    this.time = timeFor(spec, options);
  }

  /** `waiting`: how many functions are still to be reviewed, with the present one. */
  nextTurn(waiting: number): void {
    for (const share of Object.values(this.time)) share.nextTurn(waiting);
  }

  run(entry: Entry, without: readonly Change[], depth: Depth): Promise<Outcome> {
    const taken = without.map((change) => this.changes.indexOf(change)).sort();
    const keyFor = (wanted: Depth): string =>
      JSON.stringify([entry.file.path.new, entry.name, entry.given, taken, wanted]);
    const deeper = depth === 'behaviour' ? this.runs.get(keyFor('full')) : undefined;
    const running = deeper ?? this.runs.get(keyFor(depth)) ?? this.start(entry, without, depth);
    this.runs.set(keyFor(depth), running);
    return running;
  }

  /** A review that needs no other changed file, as a notebook's does. */
  async alone(
    own: Pick<ReviewSpec, 'file' | 'newText' | 'overrides' | 'function' | 'cell'>,
  ): Promise<Review> {
    const result = await review(
      { ...(await this.specFor(own.file)), ...own },
      this.optionsFor('full'),
    );
    return { ...result, labels: this.sides.labels, root: this.sides.inWorkingCopy(result.root) };
  }

  private async start(entry: Entry, without: readonly Change[], depth: Depth): Promise<Outcome> {
    const { file, name, change, given } = entry;
    const spec: ReviewSpec = {
      ...(await this.specFor(file.path.new)),
      ...given,
      function: given?.script ? undefined : change ? oldName(change) : name,
      ...(depth === 'replay' && { searchInputs: 0, findTests: false }),
    };
    const versions = await this.versionsFor(entry, without, spec);
    versions.isReplay = depth === 'replay';
    const { notReviewed = [], ...result } = await review(spec, this.optionsFor(depth), versions);
    const hasRun = (holder: ReadFile, wanted?: string): boolean => {
      const place = relativeTo(result.root, holder.path.new);
      const isIt = (one: { file: string; name: string }): boolean =>
        one.file === place && one.name === wanted;
      return versions.watched!.some(isIt) && !notReviewed.some(isIt);
    };
    // A review lists only the files that both versions have.
    const isLoaded = ({ path, text }: ReadFile): boolean =>
      text.old === null ||
      text.new === null ||
      result.files.some((one) => one.file.new === relativeTo(result.root, path.new));
    const outcome = {
      ...{ entry, without },
      review: { ...result, root: this.sides.inWorkingCopy(result.root) },
      ran: new Set(
        this.changes.filter((one) => !without.includes(one) && hasRun(one.file, one.name)),
      ),
      idle: versions.watched!.filter((one) =>
        notReviewed.some((missed) => missed.file === one.file && missed.name === one.name),
      ),
      loaded: new Set(this.files.filter(isLoaded)),
      entryRan: hasRun(file, name),
    };
    if (depth !== 'replay') this.outcomes.push(outcome);
    return outcome;
  }

  private optionsFor(depth: Depth): ReviewOptions {
    const { options } = this;
    return {
      ...options,
      ...(depth !== 'full' && { only: [], askers: [] }),
      onProgress: (status) => options.onProgress?.(`${this.doing}${status}`),
    };
  }

  /** What holds for every review of a file. A copy of a commit runs on the working copy's interpreter. */
  private async specFor(file: string): Promise<ReviewSpec> {
    const { spec, sides } = this;
    const shared = Object.fromEntries(
      Object.entries(spec).filter(([field]) => !OWN_FIELDS.includes(field)),
    );
    const loading: ProjectOptions = {
      ...projectOptionsIn(spec),
      root: spec.root && sides.inFolder(spec.root),
    };
    const home = sides.inWorkingCopy(file);
    if (home !== file) {
      const language = languageOf(file);
      const own = sides.inWorkingCopy(rootOf(file, loading));
      const root = existsSync(own) ? own : sides.base.repository.top;
      const chosen = await language.findRuntime({
        root,
        file: home,
        chosen: spec.runtimes?.[language.id],
      });
      loading.runtimes = { [language.id]: chosen };
    }
    return { ...shared, ...loading, file };
  }

  /** `texts` are where the new version is not what the folder holds. */
  private sharedIn({ root, language }: Project, texts: Record<string, string>): Shared {
    const done = onBothSides((side) => {
      const key = JSON.stringify([root, language.id, side === 'new' && texts]);
      if (!this.done.has(key)) this.done.set(key, new Map());
      return this.done.get(key)!;
    });
    return { done, time: this.time };
  }

  private async versionsFor(
    { file, name, change }: Entry,
    without: readonly Change[],
    spec: ReviewSpec,
  ): Promise<Versions> {
    const { sides } = this;
    const language = file.language!;
    const files = [file, ...this.files.filter((one) => one !== file && goesWith(one, file))];
    const texts = { ...sides.unsaved, ...reverted(files, without) };
    const newText = (one: ReadFile): string | null => texts[one.path.new] ?? one.text.new;
    // The original's calls must mean something in the new version too.
    if (change?.change === 'renamed' && !without.includes(change))
      texts[file.path.new] =
        `${newText(file)}\n${language.declare(oldName(change), change.name)}\n`;
    if (file.path.old !== file.path.new) texts[file.path.old] = newText(file)!;
    const next = await resolveProject({
      ...projectOptionsIn(spec),
      file: spec.file,
      stdin: spec.stdin,
      overrides: texts,
    });
    const originals = files.flatMap(({ path: place, text }) =>
      text.old === null ? [] : [place.old, place.new].map((one) => [one, text.old!] as const),
    );
    const overrides = { ...sides.unsaved, ...Object.fromEntries(originals) };
    const nameOf = (place: string): string => relativeTo(next.root, place);
    const sources = files.filter((one) => one.language);
    const pairs = sources.flatMap((one) =>
      one.text.old === null || one.text.new === null
        ? []
        : {
            file: onBothSides((side) => nameOf(one.path[side])),
            text: { old: one.text.old, new: newText(one)! },
          },
    );
    const syntax = await language.syntax();
    const watched = sources.flatMap((one): Watched[] => {
      const names = new Set([...one.changes.map((each) => each.name), one === file && name]);
      const parts =
        one.path.new in texts
          ? placedFunctions(newText(one)!, one.path.new, syntax).map((found) => ({
              ...found,
              start: found.startLine,
              end: found.endLine,
            }))
          : one.parts.new.filter(({ kind }) => kind === 'function');
      return [
        ...groupBy(
          parts.filter((part) => names.has(part.name)),
          (part) => part.name,
        ),
      ].map(([own, lines]) => ({ file: nameOf(one.path.new), name: own, lines }));
    });
    const mixed: Note[] =
      without.length === 0
        ? []
        : [
            {
              code: 'cause-taken-out',
              text: `The new version ran with the original's ${listed(without.map((one) => one.name))}, whose difference is reported apart.`,
            },
          ];
    return {
      projects: { old: { ...next, file: file.path.old, overrides }, new: next },
      labels: sides.labels,
      ...{ pairs, watched, isFocused: name !== undefined },
      shared: this.sharedIn(next, texts),
      added: sources.filter(({ text }) => text.old === null).map((one) => nameOf(one.path.new)),
      notes: [...mixed, ...dataNotes(this.data, pairs, next.root)],
    };
  }
}
