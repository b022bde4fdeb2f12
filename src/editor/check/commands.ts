import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { Run } from '../../core/run';
import type { TargetSpec } from '../../languages/target';
import { whyUnreached } from '../../core/unreached';
import { shortCall } from '../../check/report/call';
import { pickFunction } from '../calls/function';
import { invocationIn } from '../../core/invocation';
import { pickCall } from '../calls/picker';
import { pickScriptRun } from '../calls/script';
import { isTrusted, mayRunCode } from '../consent';
import type { EditorContext } from '../context';
import { askChatWindow } from '../models/chat-window';
import type { ModelChoice } from '../models/choice';
import { chosenAskers, isChatWindow } from '../models/chosen';
import { pickModels } from '../models/picker';
import { uriOfPath } from '../notebook/cells';
import { READ_ONLY_SCHEME } from '../read-only';
import { sourceIn } from '../run-documents';
import { checkOptions } from '../settings';
import { specFor, specOfRun, type CallSpec } from '../target';
import { MendableError, needsScript, offeringImports } from '../work';
import { modelsAgain, modelsFor } from './again';
import { checkInEditor } from './in-editor';
import { askAboutShown, showLive } from './live';

/** What a lens, a menu or a key gives a command. With a call, no picker opens. */
type Subject = [uri?: vscode.Uri, name?: unknown, call?: CallSpec];

export async function start(
  context: EditorContext,
  spec: TargetSpec,
  models: ModelChoice[],
): Promise<void> {
  const options = checkOptions(vscode.Uri.file(spec.file));
  const askers = models.length > 0 ? await chosenAskers(context, models) : [];
  const chatWindow = models.find(isChatWindow);
  const title = shortCall(spec, 40);
  context.log.info(`Running ${title} in ${spec.file}`);
  const again = (prepare: string): Promise<void> => start(context, { ...spec, prepare }, models);
  let run: Run | undefined;
  await showLive(context, title, askers, async (watchers) => {
    const replyLater = chatWindow !== undefined;
    const checked = checkInEditor(spec, askers, { ...options, replyLater }, watchers);
    return (run = await checked.catch((error: unknown) =>
      offeringScript(offeringImports(error, again), context, spec, models),
    ));
  });
  const isAskable = run?.question && run.id === context.current.run?.id && !whyUnreached(run);
  if (!chatWindow || !isAskable) return;
  context.current.wantModels();
  await askChatWindow(context, chatWindow);
}

/** A file that cannot be imported, because it is a script, can still be run to reach the function. */
function offeringScript(
  error: unknown,
  context: EditorContext,
  spec: TargetSpec,
  models: ModelChoice[],
): never {
  if (!needsScript(error) || !spec.function) throw error;
  const nextStep = `Run the script, and measure its first call of ${spec.function}.`;
  throw new MendableError(error, nextStep, 'Through the script…', async () => {
    const target = await pickFunction(vscode.Uri.file(spec.file), spec.function);
    const call = target && (await pickScriptRun(context, target));
    if (call)
      await start(
        context,
        await specFor(target.document.uri, { ...call, function: spec.function }),
        models,
      );
  });
}

/** The call that the user picks and agrees to run. */
export async function chooseSpec(
  context: EditorContext,
  ...[uri, name, given]: Subject
): Promise<TargetSpec | undefined> {
  const target = isTrusted() && (await pickFunction(uri, name, { orScript: true }));
  if (!target) return undefined;
  const call = given
    ? { ...invocationIn(given), function: target.function.name || undefined }
    : await pickCall(context, target);
  return call && (await mayRunCode(context)) ? specFor(target.document.uri, call) : undefined;
}

export async function predictAndRun(context: EditorContext, ...subject: Subject): Promise<void> {
  const spec = await chooseSpec(context, ...subject);
  if (spec) await start(context, spec, modelsFor(spec.file));
}

export async function measure(context: EditorContext, ...subject: Subject): Promise<void> {
  const spec = await chooseSpec(context, ...subject);
  if (spec) await start(context, spec, []);
}

export async function rerun(context: EditorContext): Promise<void> {
  const shown = context.current.required();
  const [{ run }, models] = [shown, modelsAgain(shown)];
  if (!(await mayRunCode(context))) return;
  const spec = await specOfRun(context, run);
  if (!spec) return;
  const isVisible = vscode.window.visibleTextEditors.some(
    ({ document }) => document.uri.scheme !== READ_ONLY_SCHEME && sourceIn(run, document),
  );
  if (!isVisible) {
    await vscode.window.showTextDocument(await uriOfPath(spec.file), {
      viewColumn: vscode.ViewColumn.One,
    });
  }
  await start(context, spec, models);
}

export async function askModel(context: EditorContext): Promise<void> {
  const { run } = context.current.finished();
  if (run.question === null) {
    throw new InputError('not-in-run', 'This run has no trace to ask about.', 'Use Predict & run.');
  }
  const choices = await pickModels(context, 'Ask which model about this run?');
  if (!choices) return;
  const [askers, chatWindow] = [await chosenAskers(context, choices), choices.find(isChatWindow)];
  if (chatWindow) await askChatWindow(context, chatWindow);
  if (askers.length > 0) await askAboutShown(context, askers);
}
