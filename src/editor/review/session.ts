import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { loadingIn } from '../../core/invocation';
import { withPlainLineEndings } from '../../host/files';
import { projectOptionsIn } from '../../languages/target';
import { announcement } from '../../review/report/words';
import type { Review } from '../../review/format';
import { isModel, type Asker } from '../../predict/asker';
import { REVIEW } from '../../review/kind';
import { review } from '../../api';
import type { Sizes } from '../../core/sizes';
import type { VersionsSpec } from '../../review/spec';
import { resolveVersions } from '../../review/versions/versions';
import { isTrusted, mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { chosenAskers } from '../models/chosen';
import { withoutLinks } from '../plain-text';
import { keepAndOpen } from '../results/viewer';
import { saveResultAs } from '../save-as';
import { reviewSettings } from '../settings';
import { specFor, type CallSpec } from '../target';
import { confirmed, setContext } from '../ui';
import { applyText } from './apply';
import { askSizes, pickReviewCall } from './calls';
import { ReviewDiff } from './diff';
import { confirmSend } from './sending';

/** A change that is under review. */
export interface Change {
  uri: vscode.Uri;
  versions: Pick<VersionsSpec, 'ref' | 'newFile' | 'newText' | 'newLabel'>;
  /** The original's text, if it is not to be read from the document. */
  base?: string;
  /** The document's text when `newText` was made. */
  startedFrom?: string;
  call?: CallSpec;
  sizes?: Sizes;
  /** The change's own author, in place of the chosen models. */
  author?: Asker;
}

const sessions = new WeakMap<EditorContext, Session>();

export function sessionOf(context: EditorContext): Session {
  if (!sessions.has(context)) sessions.set(context, new Session(context));
  return sessions.get(context)!;
}

/** The latest change, and its review once that has run. */
class Session {
  result: Review | undefined;
  private change: Change | undefined;
  private running: AbortController | undefined;
  private readonly diff = new ReviewDiff();

  constructor(private readonly context: EditorContext) {
    context.own(this.diff);
  }

  get canApply(): boolean {
    return this.change?.versions.newText !== undefined;
  }

  isLatest({ createdAt }: Review): boolean {
    return this.result?.createdAt === createdAt;
  }

  /** Shows the change, asks for a call, and reviews it. */
  async start(change: Change): Promise<void> {
    if (await this.open(change)) await this.run();
  }

  /** Shows a model's code, which runs only once the user has seen it and asked. */
  async propose(change: Change): Promise<void> {
    if (!(await this.open(change))) return;
    const message = 'This is the suggestion. It has not run, and your file is unchanged.';
    void this.offer(message, { 'Run review': () => this.run() });
  }

  async run(): Promise<void> {
    const change = this.required();
    const versions = await this.specOf(change);
    change.call ??= await pickReviewCall(
      this.context,
      change.uri,
      await resolveVersions(versions),
      versions.ref === undefined ? 'old' : 'new',
    );
    if (!change.call || !(await mayRunManyTimes(this.context, change.uri, 'a review'))) return;
    const { call, setup, test, stdin, script, args, cwd, cell, function: name } = change.call;
    const { spec, options } = reviewSettings(change.uri);
    const wanted = {
      calls: call ? [{ call, setup }] : [],
      tests: test ? [test] : [],
      script,
      args,
      cwd,
      cell,
      function: name,
      stdin,
      sizes: change.sizes,
    };
    // `baseline` is chosen until the user picks a model, and its claim would only be in the way.
    const askers = change.author
      ? [change.author]
      : (await chosenAskers(this.context)).filter(isModel);
    // Two reviews at once would disturb each other's timing.
    this.running?.abort();
    const result = await this.context.work.run(
      'Reviewing the change',
      (task) =>
        review(
          { ...spec, ...versions, ...loadingIn(change.call!), ...wanted },
          {
            ...options,
            ...task,
            models: askers,
            confirmSend: confirmSend(this.context, task.signal),
          },
        ),
      (this.running = new AbortController()),
    );
    if (!result || this.change !== change) return;
    this.setResult(result);
    await this.context.results.tryToKeep(REVIEW, result);
    await this.showDiff();
    const apply = this.canApply &&
      result.verdict !== 'behaviour-changed' && { Apply: () => this.apply() };
    void this.offer(announcement(result), { 'Open report': () => this.showReport(), ...apply });
  }

  async runAtSizes(): Promise<void> {
    const change = this.required();
    const asked = await askSizes(change.uri, change.call, change.sizes);
    if (!asked) return;
    Object.assign(change, asked);
    await this.run();
  }

  async runOtherCall(): Promise<void> {
    Object.assign(this.required(), { call: undefined, sizes: undefined });
    await this.run();
  }

  async apply(): Promise<void> {
    const { uri, versions, startedFrom } = this.required();
    if (versions.newText === undefined)
      throw new InputError(
        'nothing-to-run',
        'The new version is already in a file.',
        'There is nothing to apply.',
      );
    if (this.result?.verdict === 'behaviour-changed') {
      const question = 'Apply a version that behaves differently?';
      if (!(await confirmed(question, 'Apply', announcement(this.result)))) return;
    }
    await applyText(uri, startedFrom!, versions.newText);
  }

  async showDiff(review = this.requiredResult(), file?: string, line?: number): Promise<void> {
    const { files, labels } = review;
    const shown =
      files.find((one) => one.file.new === file) ??
      files.find(({ text }) => text.old !== text.new) ??
      files[0]!;
    await this.diff.show(shown, labels, { review, line, isEarlier: !this.isLatest(review) });
  }

  showReport(): Promise<void> {
    return keepAndOpen(this.context, REVIEW, this.requiredResult());
  }

  save(): Promise<void> {
    return saveResultAs(REVIEW, this.requiredResult());
  }

  private async open(given: Change): Promise<boolean> {
    if (!isTrusted()) return false;
    const isNewText = given.versions.newText !== undefined;
    const text = isNewText ? (await vscode.workspace.openTextDocument(given.uri)).getText() : '';
    // A new text was made from the file as it is now, and is only ever compared with that.
    const change = isNewText
      ? { ...given, base: given.base ?? text, startedFrom: given.startedFrom ?? text }
      : given;
    const { pairs, labels } = await resolveVersions(await this.specOf(change));
    const pair = pairs.find((one) => one.text.old !== one.text.new);
    if (!pair)
      throw new InputError(
        'nothing-to-run',
        `The code is the same in both versions (${labels.old} and ${labels.new}).`,
        'Change it first, or choose another original.',
      );
    this.running?.abort();
    this.change = change;
    this.setResult(undefined);
    this.diff.begin();
    await this.diff.show(pair, labels);
    return true;
  }

  private async specOf({ uri, versions, base }: Change): Promise<VersionsSpec> {
    const { file, overrides, ...project } = await specFor(uri, {});
    return {
      ...versions,
      file,
      ...projectOptionsIn(project),
      overrides: {
        ...overrides,
        ...(base !== undefined && { [file]: withPlainLineEndings(base) }),
      },
    };
  }

  private setResult(result: Review | undefined): void {
    this.result = result;
    void setContext({ hasChange: true, hasReview: !!result, canApplyReview: this.canApply });
  }

  /** A button of an old notification must never act on a later change. */
  private async offer(
    message: string,
    actions: Record<string, () => Promise<void>>,
  ): Promise<void> {
    const { change } = this;
    const choice = await vscode.window.showInformationMessage(
      withoutLinks(message),
      ...Object.keys(actions),
    );
    if (choice && this.change === change) await this.context.work.guard(actions[choice]!);
  }

  private required(): Change {
    if (this.change) return this.change;
    throw new InputError(
      'not-ready',
      'No change is under review.',
      'Use Review Changes, or Suggest an Optimization.',
    );
  }

  private requiredResult(): Review {
    this.required();
    if (this.result) return this.result;
    throw new InputError(
      'not-ready',
      'This change has not been reviewed yet.',
      'Use Run the Review.',
    );
  }
}
