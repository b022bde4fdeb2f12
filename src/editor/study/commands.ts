import * as vscode from 'vscode';
import * as api from '../../api';
import { requireSize } from '../../study/cliff';
import { smallestFailure } from '../../study/failure';
import { STUDY } from '../../study/kind';
import { plural } from '../../core/format';
import { DEFAULTS } from '../../core/limits';
import { parseSizes, type Sizes } from '../../core/sizes';
import type { TargetSpec } from '../../languages/target';
import { pickFunction } from '../calls/function';
import { pickCall } from '../calls/picker';
import { notingStart } from '../calls/used';
import { isTrusted, mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { requiredAskers } from '../models/chosen';
import { beside } from '../page';
import { refusalOf } from '../plain-text';
import { keepAndOpen } from '../results/viewer';
import { checkOptions } from '../settings';
import { specFor, specOfRun } from '../target';

/** Shows the study beside its smallest failing call, which becomes the run on show. */
async function showCliff(context: EditorContext, spec: TargetSpec, sizes: Sizes): Promise<void> {
  const uri = vscode.Uri.file(spec.file);
  if (!(await mayRunManyTimes(context, uri, 'a study'))) return;
  const models = await requiredAskers(context);
  const { timeoutSeconds, maxMemoryBytes, confirmRepeat, scope } = checkOptions(uri);
  const most = sizes.values.length || DEFAULTS.cliffRequests;
  const study = await context.work.run(
    `Find the cliff, in up to ${plural(most, 'request')}`,
    (task) =>
      api.cliff(spec, {
        models,
        sizes,
        timeoutSeconds,
        maxMemoryBytes,
        confirmRepeat,
        scope,
        ...task,
      }),
  );
  if (!study) return;
  const failure = smallestFailure(study);
  if (failure) {
    const { model } = failure.run.predictions[failure.index]!;
    // A study is kept under its first run's id.
    await context.current.show(
      { ...failure.run, id: `${failure.run.id}-failed` },
      { model, report: false },
    );
  }
  await keepAndOpen(context, STUDY, study, beside());
}

const sizesIn = (text: string): Sizes => parseSizes(text, { nameAlone: true });

export async function findWhereItBreaks(context: EditorContext): Promise<void> {
  const { run } = context.current.finished();
  const spec = isTrusted() && (await specOfRun(context, run));
  if (spec)
    await showCliff(context, { ...spec, function: run.target.function ?? undefined }, sizesIn('n'));
}

export async function findCliff(context: EditorContext, uri?: vscode.Uri): Promise<void> {
  const target = isTrusted() && (await pickFunction(uri));
  if (!target) return;
  const { name, template } = target.function;
  const call = await vscode.window.showInputBox({
    title: `Find the cliff of ${name}`,
    prompt: 'A small call, or one with a name where its size goes, such as f(n) or f([0] * n)',
    value: template?.replace(/\(\w+\)$/, '(n)') ?? '',
    ignoreFocusOut: true,
  });
  if (!call) return;
  const written = await vscode.window.showInputBox({
    title: `Find the cliff of ${name}`,
    prompt: 'Press Enter to have sizes found, or give the name and its sizes, such as n=1,3,10',
    value: 'n',
    ignoreFocusOut: true,
    validateInput: (text) =>
      refusalOf(
        (sizes) => sizes.trim() === 'n' || requireSize({ call }, sizesIn(sizes).name),
        text,
      ),
  });
  if (!written) return;
  await showCliff(
    context,
    await specFor(target.document.uri, { call, function: name }),
    sizesIn(written),
  );
}

export async function shake(context: EditorContext, uri?: vscode.Uri): Promise<void> {
  const target = isTrusted() && (await pickFunction(uri, undefined, { orScript: true }));
  const call = target && (await pickCall(context, target));
  if (!call || !(await mayRunManyTimes(context, target.document.uri, 'a study'))) return;
  const spec = await specFor(target.document.uri, call);
  const models = await requiredAskers(context);
  const study = await context.work.run('Shake it', (task) =>
    notingStart(spec, api.shake(spec, { models, ...checkOptions(target.document.uri), ...task })),
  );
  if (study) await keepAndOpen(context, STUDY, study, beside());
}
