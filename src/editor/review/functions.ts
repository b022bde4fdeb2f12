/** A change set in the Review view: its files, and each one's functions with their verdicts. */
import path from 'node:path';
import * as vscode from 'vscode';
import { reviewChanges, type ReviewOptions, type ReviewSpec } from '../../api';
import { fileHolding } from '../../core/cells';
import { InputError } from '../../core/errors';
import { groupBy } from '../../core/lists';
import { wholeOf } from '../../review/changes/changes';
import { byUrgency } from '../../review/changes/document';
import type { Changes, ReviewedFunction } from '../../review/changes/format';
import { CHANGES } from '../../review/changes/kind';
import type { Waiting } from '../../review/changes/spec';
import {
  changesHeadline,
  functionMark,
  functionText,
  reviewOf,
  speedText,
} from '../../review/changes/words';
import { judgedBy } from '../../review/changes/verdicts';
import type { Review } from '../../review/format';
import { doubtOf } from '../../review/report/words';
import type { EditorContext } from '../context';
import { withoutLinks } from '../plain-text';
import { entryIdOf } from '../results/entry-id';
import { keepAndOpen } from '../results/viewer';
import type { OpenChange } from './change';
import type { Listing, Row } from './list';
import { sessionOf } from './session';

const idOf = ({ file, name }: Waiting): string => JSON.stringify([file, name]);

/** A change set's advice names the command line's flags, for which the editor has commands. */
const ADVICE: Record<NonNullable<ReviewedFunction['remedy']>, string> = {
  'give-call': 'Give a call that runs the change, or add such an example or test.',
  measure: 'Read it, or measure it with Measure Only.',
  'run-script': 'Give a call, and choose the whole script.',
  'run-cell': 'Open the notebook, and use Review Changes Against Git.',
};

/** The set, with the functions of a later review in place of their namesakes. */
function merged(set: Changes, later: Changes): Changes {
  const rows = set.functions.map((one) => {
    const again = later.functions.find((other) => idOf(other) === idOf(one));
    return {
      ...(again ?? one),
      review: (again ? reviewOf(later, again) : reviewOf(set, one)) ?? null,
    };
  });
  const reviews = [...new Set(rows.flatMap(({ review }) => review ?? []))];
  const functions = rows.map((row) => ({
    ...row,
    review: row.review && reviews.indexOf(row.review),
  }));
  const isAgain = ({ file }: Changes['files'][number]): boolean =>
    later.files.some((one) => one.file.new === file.new);
  const files = [...set.files.filter((one) => !isAgain(one)), ...later.files];
  return { ...set, ...wholeOf(rows), functions, reviews, files };
}

export class Functions {
  /** Undefined until the changes have been read. */
  set: Changes | undefined;
  private waiting: readonly Waiting[] = [];
  /** Why those that wait will get no verdict. */
  private stopped: string | undefined;
  private readonly changes = new Map<string, OpenChange>();

  constructor(
    private readonly context: EditorContext,
    private readonly listing: Listing,
    /** It is being made here, and is not a saved one. */
    private readonly isOwn: boolean,
  ) {
    listing.update([], 'Reading the changes…');
  }

  /** `waiting` have no verdict yet. */
  update(set: Changes, waiting = this.waiting): void {
    const { stopped } = this;
    Object.assign(this, { set, waiting });
    const rows = [
      ...set.functions.map((one) => ({
        file: one.file,
        row: this.rowOf({ ...one, nextStep: one.remedy ? ADVICE[one.remedy] : one.nextStep }),
      })),
      ...waiting.map((one, at) => ({
        file: one.file,
        row: {
          ...{ id: idOf(one), label: one.name, description: stopped ? 'Not reviewed' : '' },
          icon: stopped ? 'circle-slash' : at === 0 ? 'loading~spin' : 'circle-large-outline',
        },
      })),
    ];
    const files = [...groupBy(rows, ({ file }) => file)].sort(([a], [b]) => (a < b ? -1 : 1));
    const progress = `${set.functions.length} of ${rows.length} reviewed.`;
    // The view cuts a long path off, and its rows give the folders.
    const brief = set.functions.map((one) => ({ ...one, file: path.posix.basename(one.file) }));
    const headline = `${changesHeadline({ ...set, functions: brief })}.`;
    this.listing.update(
      files.map(([file, own]) => ({
        id: file,
        label: path.posix.basename(file),
        description: path.posix.dirname(file).replace(/^\.$/, ''),
        icon: this.uriOf(file),
        children: own.map(({ row }) => row),
      })),
      waiting.length > 0 ? `${stopped ?? ''} ${progress}`.trim() : headline,
      `${set.labels.old} → ${set.labels.new}`,
    );
    if (this.isOwn && waiting.length === 0)
      this.listing.offerReport(() => keepAndOpen(this.context, CHANGES, set));
  }

  /** Keeps the verdicts that have come. */
  stop(why: string): void {
    this.stopped = why;
    if (this.set) this.update(this.set);
    else this.listing.update([], why);
  }

  /** The function that most needs a look, unless the user is looking at one. */
  async openFirst(): Promise<void> {
    const [first] = this.set && !this.listing.wasOpened ? byUrgency(this.set) : [];
    if (first && this.changes.has(idOf(first))) await this.listing.open(idOf(first));
  }

  private uriOf(file: string): vscode.Uri {
    return vscode.Uri.file(path.join(this.set!.root, file));
  }

  private rowOf(one: ReviewedFunction): Row {
    const [set, change] = [this.set!, this.changeFor(one)];
    const [mark, tooltip] = [functionMark(set, one), functionText(set, one)];
    const detail = one.verdict === 'not-reviewed' ? one.reason : speedText(set, one);
    const review = one.verdict !== 'not-reviewed' && reviewOf(set, one);
    const doubt = review && doubtOf(review);
    const verdict = [mark.text, detail].filter(Boolean).join(': ');
    return {
      ...{ id: idOf(one), label: one.name, tooltip },
      icon: doubt && mark.tone !== 'bad' ? { ...mark, tone: 'warn' } : mark,
      description: doubt ? `${verdict}; but ${doubt}` : verdict,
      open: change
        ? () => sessionOf(this.context).show(change)
        : () => Promise.resolve(void vscode.window.showInformationMessage(withoutLinks(tooltip))),
    };
  }

  /** Undefined if there is no text to show, as for a file in another language. */
  private changeFor(one: ReviewedFunction): OpenChange | undefined {
    const [set, uri] = [this.set!, this.uriOf(one.file)];
    const result = reviewOf(set, one);
    const pair =
      result?.files.find(
        ({ file }) =>
          path.join(result.root, fileHolding(file.new)) === path.join(set.root, one.file),
      ) ?? set.files.find(({ file }) => file.new === one.file);
    if (!pair) return undefined;
    const view = {
      pair,
      labels: set.labels,
      part: one,
      verdict: functionMark(set, one).text,
      isInList: true,
    };
    const call = { function: one.kind === 'function' ? one.name : undefined };
    const change =
      this.changes.get(idOf(one)) ??
      sessionOf(this.context).add({ uri, versions: { ref: set.commits.old }, call }, view);
    this.changes.set(idOf(one), change);
    // The card lays the difference out itself.
    const difference = result?.behaviour.finding ? judgedBy(result).reason! : '';
    const said = [one.reason?.replace(difference, '').trim(), one.nextStep].flatMap(
      (text) => text || [],
    );
    return Object.assign(change, {
      view: { ...change.view, ...view },
      result,
      said,
      entryId: entryIdOf(CHANGES, set),
      compare: (spec: ReviewSpec, options: ReviewOptions) => this.again(one, spec, options),
    });
  }

  /** As a part of the set, so that another change's difference is not blamed on this one. */
  private async again(
    one: ReviewedFunction,
    { file, ...spec }: ReviewSpec,
    options: ReviewOptions,
  ): Promise<Review | undefined> {
    // A saved set may name any folder.
    if (!this.isOwn && !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file)))
      throw new InputError(
        'not-found',
        `${one.file} is not in this workspace.`,
        'Use Review All Changes.',
      );
    const name = one.kind === 'file' ? undefined : one.name;
    const later = await reviewChanges({ ...spec, paths: [file], function: name }, options);
    const set = merged(this.set!, later);
    this.update(set);
    if (this.isOwn && this.waiting.length === 0) await this.context.results.tryToKeep(CHANGES, set);
    return this.changes.get(idOf(one))!.result;
  }
}
