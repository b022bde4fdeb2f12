import * as vscode from 'vscode';
import { enlarge } from '../../api';
import { aboutLarger } from '../../check/offers/found';
import { verdictOf } from '../../check/report/view/verdicts';
import { callIn } from '../../check/size/ways';
import { InputError } from '../../core/errors';
import { FIGURE } from '../../core/figures';
import { invocationIn } from '../../core/invocation';
import { isTrusted, mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { passLimits } from '../settings';
import { specOfRun } from '../target';
import { modelsAgain } from './again';
import { start } from './commands';

/** Runs the call on show again, with inputs that are large enough to judge. */
export async function makeLarger(context: EditorContext): Promise<void> {
  const shown = context.current.required();
  const { run, prediction } = shown;
  const given = isTrusted() && (await specOfRun(context, run));
  if (!given) return;
  const uri = vscode.Uri.file(given.file);
  if (!(await mayRunManyTimes(context, uri, 'looking for a larger call'))) return;
  const made = given.call ? undefined : callIn(run);
  const spec = made
    ? { ...given, ...made, test: undefined, script: undefined, args: undefined }
    : given;
  const larger = await context.work.run('Make it larger', (task) =>
    enlarge(spec, { ...passLimits(uri), ...task }),
  );
  if (!larger) return;
  const wanted = (['time', 'memory'] as const).filter(
    (id) => prediction && verdictOf(prediction, FIGURE[id]) === 'too-small',
  );
  if (wanted.length > 0 && !wanted.some((id) => larger.judgeable.includes(id))) {
    const problem = `A larger call ${aboutLarger(larger)}.`;
    throw new InputError('nothing-to-run', problem, 'This code may need no more at any size.');
  }
  await start(
    context,
    { ...spec, ...invocationIn(larger), realDatabase: false },
    modelsAgain(shown),
  );
}
