import * as vscode from 'vscode';
import { CLIFF_SIZES, findCliff as studyCliff, requireSize } from '../../study/cliff';
import { STUDY } from '../../study/kind';
import { shakeIt } from '../../study/shake-it';
import { parseSizes } from '../../core/sizes';
import { pickFunction } from '../calls/function';
import { pickCall } from '../calls/picker';
import { isTrusted, mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { chosenAskers } from '../models/chosen';
import { beside } from '../page';
import { refusalOf } from '../plain-text';
import { keepAndOpen } from '../results/viewer';
import { checkOptions } from '../settings';
import { specFor } from '../target';

export async function findCliff(context: EditorContext, uri?: vscode.Uri): Promise<void> {
  const target = isTrusted() && (await pickFunction(uri));
  if (!target) return;
  const { name, template } = target.function;
  const call = await vscode.window.showInputBox({
    title: `Find the cliff of ${name}`,
    prompt: 'A call with a name where its size goes, such as f(n) or f([0] * n)',
    value: template?.replace(/\(\w+\)$/, '(n)') ?? '',
    ignoreFocusOut: true,
  });
  if (!call) return;
  const written = await vscode.window.showInputBox({
    title: `Find the cliff of ${name}`,
    prompt: 'That name and its sizes. Each model is asked once for each size.',
    value: `n=${CLIFF_SIZES.join(',')}`,
    ignoreFocusOut: true,
    validateInput: (text) =>
      refusalOf((sizes) => requireSize({ call }, parseSizes(sizes, CLIFF_SIZES).name), text),
  });
  if (!written || !(await mayRunManyTimes(context, target.document.uri, 'a study'))) return;
  const spec = await specFor(target.document.uri, { call, function: name });
  const askers = await chosenAskers(context);
  const { timeoutSeconds, maxMemoryBytes, confirmRepeat, scope } = checkOptions(
    target.document.uri,
  );
  const study = await context.work.run('Find the cliff', (task) =>
    studyCliff(spec, parseSizes(written, CLIFF_SIZES), askers, {
      ...{ timeoutSeconds, maxMemoryBytes, confirmRepeat, scope },
      ...task,
    }),
  );
  if (study) await keepAndOpen(context, STUDY, study, beside());
}

export async function shake(context: EditorContext, uri?: vscode.Uri): Promise<void> {
  const target = isTrusted() && (await pickFunction(uri));
  const call = target && (await pickCall(context, target));
  if (!call || !(await mayRunManyTimes(context, target.document.uri, 'a study'))) return;
  const spec = await specFor(target.document.uri, call);
  const askers = await chosenAskers(context);
  const study = await context.work.run('Shake it', (task) =>
    shakeIt(spec, askers, { ...checkOptions(target.document.uri), ...task }),
  );
  if (study) await keepAndOpen(context, STUDY, study, beside());
}
