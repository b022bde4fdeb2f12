import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { suggestOptimization as askForOne } from '../../review/model/suggest';
import { check } from '../../api';
import { pickFunction } from '../calls/function';
import { pickCall } from '../calls/picker';
import { mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { chosenModel } from '../models/chosen';
import { codeIn, uriOfPath } from '../notebook/cells';
import { textOf } from '../run-documents';
import { checkOptions } from '../settings';
import { specFor } from '../target';
import { confirmSend } from './sending';
import { sessionOf } from './session';

/** Measures the function, asks the model for a faster one, and shows that as a diff. It does not run it. */
export async function suggestOptimization(
  context: EditorContext,
  uri?: vscode.Uri,
  name?: unknown,
): Promise<void> {
  const asker = await chosenModel(context);
  if (!asker)
    throw new InputError(
      'bad-model',
      'Suggesting an optimization needs a language model.',
      'Choose one with Foretrace: Choose Model.',
    );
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
  const call = target && (await pickCall(context, target));
  if (!call || !(await mayRunManyTimes(context, target.document.uri, 'a review'))) return;

  const { document, function: found } = target;
  const [spec, base] = [await specFor(document.uri, call), document.getText()];
  const suggestion = await context.work.run(
    `Optimizing ${found.name}`,
    async ({ signal, onProgress }) => {
      const options = {
        ...checkOptions(document.uri),
        only: undefined,
        explain: false,
        checkpoints: false,
        signal,
        onProgress,
      };
      const run = await check(spec, options);
      const { kind } = run.actual.outcome ?? {};
      if (kind === 'timeout' || kind === 'crashed')
        throw new InputError(
          'call-failed',
          `The call ${kind === 'timeout' ? 'timed out' : 'crashed'}, so there is no profile to go by.`,
          'Choose a smaller call.',
        );
      const asking = { signal, onProgress, confirmSend: confirmSend(context, signal) };
      return askForOne(asker, run, found.name, asking);
    },
  );
  if (!suggestion) return;
  await sessionOf(context).propose({
    uri: document.uri,
    base,
    startedFrom: base,
    versions: { newText: suggestion.text, newLabel: 'suggestion' },
    call,
    author: suggestion.author ?? undefined,
  });
}
