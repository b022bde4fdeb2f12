import * as vscode from 'vscode';
import { review } from '../../api';
import { InputError } from '../../core/errors';
import { isModel } from '../../predict/asker';
import { entriesOf } from '../../review/entries';
import type { Review } from '../../review/format';
import { REVIEW } from '../../review/kind';
import { announcement, verdictMark } from '../../review/report/words';
import { resolveVersions } from '../../review/versions/versions';
import type { Asking } from '../calls/picker';
import { isTrusted, mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { chosenAskers } from '../models/chosen';
import { withoutLinks } from '../plain-text';
import { entryIdOf } from '../results/entry-id';
import { keepAndOpen } from '../results/viewer';
import { saveResultAs } from '../save-as';
import { reviewSettings } from '../settings';
import { confirmed, setContext } from '../ui';
import type { Task } from '../work';
import { applyText } from './apply';
import { pickReviewCall, withMendedCall } from './calls';
import { cardOf, versionsOf, type Change, type OpenChange } from './change';
import { ReviewDiff, viewIdOf } from './diff';
import { ReviewList } from './list';
import { confirmSend } from './sending';

const sessions = new WeakMap<EditorContext, Session>();

export function sessionOf(context: EditorContext): Session {
  if (!sessions.has(context)) sessions.set(context, new Session(context));
  return sessions.get(context)!;
}

export const canApply = ({ versions }: Change): boolean => versions.newText !== undefined;

/** The changes that this window has shown. A command is about the one in front, or else the latest. */
class Session {
  readonly list: ReviewList;
  private readonly changes = new Map<string, OpenChange>();
  private current: OpenChange | undefined;
  private running: { title: string; isLong: boolean; controller: AbortController } | undefined;
  private readonly diff = new ReviewDiff();
  /** Of the documents whose tabs have buttons. */
  private readonly addresses = new Set<string>();
  /** A tab of an earlier window may still be open, so ids do not start again. */
  private ids = Date.now();

  constructor(private readonly context: EditorContext) {
    this.list = new ReviewList(context);
    context.own(
      this.diff,
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        const change = editor && this.changes.get(viewIdOf(editor.document.uri) ?? '');
        if (change) void this.select(change);
      }),
    );
  }

  /** A card gives a command its change's id, and a tab its document. */
  required(from?: unknown): OpenChange {
    const id = from instanceof vscode.Uri ? viewIdOf(from) : from;
    const change = (typeof id === 'string' && this.changes.get(id)) || this.current;
    if (change) return change;
    throw new InputError(
      'not-ready',
      'No change is under review.',
      'Use Review All Changes, or Suggest an Optimization.',
    );
  }

  /** The change in front, or else the latest. */
  get latest(): OpenChange | undefined {
    return this.current;
  }

  findLast(test: (change: OpenChange) => unknown): OpenChange | undefined {
    return [...this.changes.values()].findLast(test);
  }

  add(change: Change, view: Omit<OpenChange['view'], 'id'>): OpenChange {
    const added = { ...change, view: { ...view, id: String(this.ids++) } };
    this.changes.set(added.view.id, added);
    return added;
  }

  /** Shows a change. Undefined in a workspace that is not trusted. */
  async open(given: Change): Promise<OpenChange | undefined> {
    if (!isTrusted()) return undefined;
    const text = canApply(given)
      ? (await vscode.workspace.openTextDocument(given.uri)).getText()
      : '';
    // A new text was made from the file as it is now, and is only ever compared with that.
    const change = canApply(given)
      ? { ...given, base: given.base ?? text, startedFrom: given.startedFrom ?? text }
      : given;
    const { pairs, labels } = await resolveVersions(await versionsOf(change));
    const pair = pairs.find((one) => one.text.old !== one.text.new);
    if (!pair)
      throw new InputError(
        'nothing-to-run',
        `The code is the same in both versions (${labels.old} and ${labels.new}).`,
        'Change it first, or choose another original.',
      );
    const opened = this.add(change, { pair, labels });
    await this.show(opened);
    return opened;
  }

  /** Shows the change, asks for a call, and reviews it. */
  async start(change: Change): Promise<void> {
    const opened = await this.open(change);
    if (opened) await this.run(opened);
  }

  /**
   * Work that times code, which a second at once would disturb. It ends the one before it, but a
   * single review does not end a long job, whose rows the user may only be trying.
   */
  async alone<Result>(
    title: string,
    task: (task: Task) => Promise<Result>,
    isLong = false,
  ): Promise<Result | undefined> {
    const { running: before, context } = this;
    if (before?.isLong && !isLong)
      throw new InputError(
        'not-ready',
        `${before.title} is still going on, and a second review would disturb its timing.`,
        'Wait for it, or cancel it.',
      );
    before?.controller.abort();
    const own = (this.running = { title, isLong, controller: new AbortController() });
    try {
      return await context.work.withProgress(title, task, own.controller);
    } catch (error) {
      if (own.controller.signal.aborted) return void context.log.info(`Cancelled: ${title}`);
      throw error;
    } finally {
      if (this.running === own) this.running = undefined;
    }
  }

  /** With `asking`, the call is asked for though the change has one. */
  async run(change: OpenChange, asking?: Asking): Promise<void> {
    if (change.agree) return change.agree();
    const { context } = this;
    const versions = await versionsOf(change);
    const pick = async (how: Asking) =>
      pickReviewCall(context, change.uri, await resolveVersions(versions), {
        ...how,
        side: versions.ref === undefined ? 'old' : 'new',
        atCursor: change.atCursor,
        name: how.failed?.function ?? (change.view.part && change.call?.function),
      });
    const first = (!asking && change.call) || (await pick({ orNone: true, ...asking }));
    if (!first || !(await mayRunManyTimes(context, change.uri, 'a review'))) return;
    const { spec, options } = reviewSettings(change.uri);
    // `baseline` is chosen until the user picks a model, and its claim would only be in the way.
    const models = change.author ? [change.author] : (await chosenAskers(context)).filter(isModel);
    const done = await withMendedCall(context, first, pick, (call) => {
      const sizes = call === change.call ? change.sizes : undefined;
      return this.alone('Reviewing the change', async (task) => {
        const result = await (change.compare ?? review)(
          { ...spec, ...versions, ...entriesOf(call), sizes, accept: change.accept },
          { ...options, ...task, models, confirmSend: confirmSend(context, task.signal) },
        );
        return Object.assign(change, { call, sizes, result });
      });
    });
    if (!done) return;
    if (done.result) await context.results.tryToKeep(REVIEW, done.result);
    await this.show(change);
    if (done.result) void this.announce(change, announcement(done.result));
  }

  async apply(change: OpenChange): Promise<void> {
    const { uri, versions, startedFrom, result } = change;
    if (versions.newText === undefined)
      throw new InputError(
        'nothing-to-run',
        'The new version is already in a file.',
        'There is nothing to apply.',
      );
    if (result?.verdict === 'behaviour-changed') {
      const question = 'Apply a version that behaves differently?';
      if (!(await confirmed(question, 'Apply', announcement(result)))) return;
    }
    await applyText(uri, startedFrom!, versions.newText);
  }

  async show(change: OpenChange): Promise<void> {
    const { result, view } = change;
    const pair = result?.files.find(({ file }) => file.new === view.pair.file.new) ?? view.pair;
    const verdict = view.verdict ?? (result && verdictMark(result).text);
    const shown = await this.diff.show({
      ...view,
      pair,
      review: result,
      verdict,
      card: cardOf(change),
    });
    change.line = shown.line;
    this.addresses.add(String(shown.uri));
    this.context.results.showAs(shown.uri, change.entryId ?? (result && entryIdOf(REVIEW, result)));
    await this.select(change);
  }

  /** A file of a review, which may be a saved one. */
  async showDiff(result: Review, file?: string, line?: number): Promise<void> {
    const change = this.changeOf(result);
    if (change && file === undefined) return this.show(change);
    const { files, labels, createdAt } = result;
    const pair =
      files.find((one) => one.file.new === file) ??
      files.find(({ text }) => text.old !== text.new) ??
      files[0]!;
    const id = change?.view.id ?? `saved-${createdAt.replace(/\D/g, '')}`;
    const card = cardOf(change ?? { result });
    const { uri } = await this.diff.show({
      id,
      pair,
      labels,
      review: result,
      verdict: verdictMark(result).text,
      line,
      card,
    });
    this.context.results.showAs(uri, change?.entryId ?? entryIdOf(REVIEW, result));
  }

  changeOf({ createdAt }: Review): OpenChange | undefined {
    return this.findLast(({ result }) => result?.createdAt === createdAt);
  }

  showReport(change: OpenChange): Promise<void> {
    return keepAndOpen(this.context, REVIEW, this.resultOf(change));
  }

  save(change: OpenChange): Promise<void> {
    return saveResultAs(REVIEW, this.resultOf(change));
  }

  /** A notification whose buttons act on this change, whichever is in front by then. */
  async announce(change: OpenChange, message: string): Promise<void> {
    const isSafe = canApply(change) && change.result?.verdict !== 'behaviour-changed';
    const actions: Record<string, () => Promise<void>> = {
      'Open report': () => this.showReport(change),
      ...(isSafe && { Apply: () => this.apply(change) }),
    };
    const choice = await vscode.window.showInformationMessage(
      withoutLinks(message),
      ...Object.keys(actions),
    );
    if (choice) await this.context.work.guard(actions[choice]!);
  }

  private select(change: OpenChange): Promise<unknown> {
    this.current = change;
    return setContext({
      hasChange: true,
      hasReview: change.result !== undefined,
      canApplyReview: canApply(change),
      reviewedAddresses: [...this.addresses],
    });
  }

  private resultOf({ result }: OpenChange): Review {
    if (result) return result;
    throw new InputError(
      'not-ready',
      'This change has not been reviewed yet.',
      'Use Run the Review.',
    );
  }
}
