/** Reviews every change of the branch or the working copy. */
import path from 'node:path';
import * as vscode from 'vscode';
import { reviewChanges, type Changes } from '../../api';
import { InputError } from '../../core/errors';
import { projectOptionsIn } from '../../languages/target';
import { isModel } from '../../predict/asker';
import { CHANGES } from '../../review/changes/kind';
import { changesHeadline } from '../../review/changes/words';
import { isTrusted, mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { chosenAskers } from '../models/chosen';
import { withoutLinks } from '../plain-text';
import { keepAndOpen, type Controls, type Opened } from '../results/viewer';
import { reviewSettings } from '../settings';
import { projectOptionsFor, specFor } from '../target';
import { Functions } from './functions';
import { pickOriginal } from './original';
import { withActions } from './report';
import { confirmSend } from './sending';
import { sessionOf } from './session';

let latest: vscode.Uri | undefined;

/** Source Control gives its repository. Else it is the open file's, the latest, or the workspace's. */
async function folderOf(from: unknown): Promise<vscode.Uri | undefined> {
  const given = (from as vscode.SourceControl | undefined)?.rootUri;
  if (given) return given;
  const open = vscode.window.activeTextEditor?.document.uri;
  if (open?.scheme === 'file' && vscode.workspace.getWorkspaceFolder(open))
    return vscode.Uri.file(path.dirname(open.fsPath));
  if (latest) return latest;
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new InputError('not-ready', 'No folder is open.', 'Open a git repository.');
  return second ? (await vscode.window.showWorkspaceFolderPick())?.uri : first.uri;
}

export async function reviewAllChanges(context: EditorContext, from?: unknown): Promise<void> {
  // Even reading a repository can run programs that its configuration names.
  if (!isTrusted()) return;
  const folder = await folderOf(from);
  const original = folder && (await pickOriginal(folder));
  if (!original || !(await mayRunManyTimes(context, folder, 'a review'))) return;
  latest = folder;
  const { spec, options } = reviewSettings(folder);
  const { overrides, ...project } = await specFor(folder, {});
  // The Python extension is asked about a Python file.
  const { runtimes } = await projectOptionsFor(vscode.Uri.joinPath(folder, 'any.py'));
  const wanted = { ...spec, ...projectOptionsIn(project), ...original, runtimes, overrides };
  const models = (await chosenAskers(context)).filter(isModel);

  const session = sessionOf(context);
  const functions = new Functions(context, await session.list.begin(), true);
  const set = await session
    .alone(
      'Reviewing all changes',
      (task) =>
        reviewChanges(
          { ...wanted, repository: folder.fsPath },
          {
            ...{ ...options, ...task, models, confirmSend: confirmSend(context, task.signal) },
            onUpdate: (soFar, waiting) => functions.update(soFar, waiting),
          },
        ),
      true,
    )
    .catch((error: unknown) => {
      functions.stop('The review failed.');
      throw error;
    });
  if (!set) return functions.stop('Cancelled.');
  functions.update(set, []);
  await context.results.tryToKeep(CHANGES, set);
  await functions.openFirst();
  void vscode.window
    .showInformationMessage(withoutLinks(`${changesHeadline(set)}.`), 'Open report')
    .then(
      (choice) => choice && context.work.guard(() => keepAndOpen(context, CHANGES, functions.set!)),
    );
}

export const showAllChanges = async (context: EditorContext): Promise<void> =>
  sessionOf(context).list.showReport?.();

/** The buttons of a change set's report. */
export function controls(context: EditorContext, { result: set }: Opened<Changes>): Controls {
  const actions: Record<string, () => Promise<void>> = {
    'Show functions': async () => {
      const functions = new Functions(context, await sessionOf(context).list.begin(), false);
      functions.update(set, []);
      await functions.openFirst();
    },
  };
  return withActions(CHANGES, set, actions, (file, line) => {
    const review = set.reviews.find(({ files }) => files.some((one) => one.file.new === file));
    return review && sessionOf(context).showDiff(review, file, line);
  });
}
