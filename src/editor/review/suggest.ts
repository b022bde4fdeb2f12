import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { optimize, review, type Candidate, type Optimization } from '../../api';
import { InputError } from '../../core/errors';
import { plural } from '../../core/format';
import { REVIEW } from '../../review/kind';
import { MOST_CANDIDATES } from '../../review/model/candidates';
import { bestOf, judged } from '../../review/model/optimize';
import { headline, verdictMark } from '../../review/report/words';
import { resolveVersions } from '../../review/versions/versions';
import { pickFunction, type PickedFunction } from '../calls/function';
import { pickCall, type Asking } from '../calls/picker';
import { mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { chosenModel } from '../models/chosen';
import { codeIn, uriOfPath } from '../notebook/cells';
import { withoutLinks } from '../plain-text';
import { textOf } from '../run-documents';
import { reviewSettings, setting } from '../settings';
import type { CallSpec } from '../target';
import { withMendedCall } from './calls';
import { versionsOf, type Change, type OpenChange } from './change';
import type { Listing, Row } from './list';
import { confirmSend } from './sending';
import { sessionOf } from './session';

const [RUN, RUN_ALL, STOP] = ['Run review', 'Run all unseen', 'Stop'];

/** The versions that a model tries, as rows of the Review view. */
class Versions {
  private candidates: Candidate[] = [];
  private readonly changes = new Map<number, OpenChange>();
  private listing: Promise<Listing> | undefined;
  private runsAll = false;
  /** Set once the work has ended: why it stopped early, if it did. */
  private ending: string | undefined;

  constructor(
    private readonly context: EditorContext,
    private readonly original: Change & { call: CallSpec },
    private readonly count: number,
  ) {}

  update(candidates: Candidate[]): void {
    this.candidates = candidates;
    for (const [at, change] of this.changes) change.result ??= candidates[at]!.review ?? undefined;
    void this.draw();
  }

  /** Shows a model's code, which runs only once the user has asked for that. */
  async confirmRun(newText: string, at: number, signal: AbortSignal): Promise<boolean> {
    const session = sessionOf(this.context);
    const versions = { newText, newLabel: `version ${at + 1}` };
    const given = { ...this.original, versions, author: this.candidates[at]!.author ?? undefined };
    const { pairs, labels } = await resolveVersions(await versionsOf(given));
    const pair = pairs.find(({ text }) => text.old !== text.new) ?? pairs[0]!;
    const change = session.add(given, { pair, labels, isInList: true });
    change.compare = async (spec, options) => {
      const result = await review(spec, options);
      this.candidates[at] = judged(this.candidates[at]!, result);
      await this.draw();
      return result;
    };
    this.changes.set(at, change);
    const listing = await this.draw();
    if (this.runsAll) return true;
    await listing.open(String(at));
    const message = `This is version ${at + 1} of ${this.count}. It has not run, and your file is unchanged.`;
    const choices = at + 1 < this.count ? [RUN, RUN_ALL, STOP] : [RUN, STOP];
    const choice = await new Promise<string | undefined>((resolve) => {
      change.agree = () => resolve(RUN);
      signal.addEventListener('abort', () => resolve(STOP));
      if (signal.aborted) resolve(STOP);
      else void vscode.window.showInformationMessage(message, ...choices).then(resolve);
    });
    change.agree = undefined;
    this.runsAll = choice === RUN_ALL;
    return choice === RUN || choice === RUN_ALL;
  }

  /** Opens the best, and offers it. */
  async end({ candidates, best, stopped }: Optimization): Promise<void> {
    if (candidates.length === 0) return;
    for (const one of candidates)
      if (one.review) await this.context.results.tryToKeep(REVIEW, one.review);
    const listing = await this.draw(stopped ?? '');
    const shown = best ?? candidates.findLastIndex((one) => one.review);
    await listing.open(String(shown));
    const tried = plural(candidates.length, 'version');
    if (best !== null) {
      const message = `Version ${best + 1} is the best of ${tried}. ${candidates[best]!.summary} ${stopped ?? ''}`;
      return void sessionOf(this.context).announce(this.changes.get(best)!, message.trim());
    }
    const why = stopped ?? `Of the last: ${candidates.at(-1)!.summary}`;
    void vscode.window.showWarningMessage(
      withoutLinks(`No version passed, of ${candidates.length} tried. ${why}`),
    );
  }

  private async draw(ending = this.ending): Promise<Listing> {
    this.ending = ending;
    const session = sessionOf(this.context);
    const listing = await (this.listing ??= session.list.begin());
    const best = bestOf(this.candidates);
    const rows = this.candidates.map(({ outcome, summary, review: result }, at): Row => {
      const change = this.changes.get(at);
      return {
        id: String(at),
        label: `Version ${at + 1}${at === best ? ', the best' : ''}`,
        description: result ? headline(result) : summary,
        tooltip: summary,
        icon: result
          ? verdictMark(result)
          : outcome === 'not-run'
            ? 'circle-large-outline'
            : 'circle-slash',
        open: change && (() => session.show(change)),
      };
    });
    const passed = this.candidates.filter(({ outcome }) => outcome === 'passed').length;
    const state =
      this.ending === undefined
        ? `Trying ${plural(this.count, 'version')}…`
        : `${passed} of ${rows.length} passed. ${this.ending}`;
    listing.update(rows, state.trim(), `versions of ${this.original.call.function}`);
    return listing;
  }
}

async function pickTarget(
  context: EditorContext,
  uri?: vscode.Uri,
  name?: unknown,
): Promise<PickedFunction | undefined> {
  // From the report there is no text editor, and the run there is the one that is meant.
  const shown =
    uri === undefined && !vscode.window.activeTextEditor ? context.current.run?.target : undefined;
  const target = await pickFunction(
    shown ? await uriOfPath(path.join(shown.root, shown.file)) : uri,
    shown?.function ?? name,
  );
  if (target && codeIn(target.document) !== textOf(target.document))
    throw new InputError(
      'unsupported',
      'This cell has a magic or a shell line, which a suggestion would lose.',
      'Move the function to a cell of its own.',
    );
  return target;
}

/** Has the model try several faster versions, and offers the best that passes. */
export async function suggestOptimization(
  context: EditorContext,
  from?: vscode.Uri,
  name?: unknown,
): Promise<void> {
  const asker = await chosenModel(context);
  if (!asker)
    throw new InputError(
      'bad-model',
      'Suggesting an optimization needs a language model.',
      'Choose one with Foretrace: Choose Model.',
    );
  const target = await pickTarget(context, from, name);
  if (!target) return;
  const { document, function: found } = target;
  const { uri } = document;
  const pick = (asking?: Asking): Promise<CallSpec | undefined> =>
    pickCall(context, target, asking);
  const first = await pick();
  if (!first || !(await mayRunManyTimes(context, uri, 'a review'))) return;

  const { spec, options } = reviewSettings(uri);
  const candidates = setting('review.candidates', z.int().min(1).max(MOST_CANDIDATES), uri);
  await withMendedCall(context, first, pick, async (chosen) => {
    const [base, call] = [document.getText(), { ...chosen, function: found.name }];
    const original = { uri, base, startedFrom: base, versions: {}, call };
    const versions = new Versions(context, original, candidates);
    const wanted = { ...spec, ...(await versionsOf(original)), ...call };
    const result = await sessionOf(context).alone(
      `Optimizing ${found.name}`,
      ({ signal, onProgress }) =>
        optimize(wanted, {
          ...{ ...options, signal, onProgress, candidates, models: [asker] },
          confirmSend: confirmSend(context, signal),
          confirmRun: (text, at) => versions.confirmRun(text, at, signal),
          onCandidates: (all) => versions.update(all),
        }),
      true,
    );
    if (result) await versions.end(result);
  });
}
