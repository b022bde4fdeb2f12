import { statSync } from 'node:fs';
import path from 'node:path';
import { PVSC_EXTENSION_ID, PythonExtension } from '@vscode/python-extension';
import * as vscode from 'vscode';
import * as z from 'zod';
import { callText, startText } from '../check/report/call';
import { cellNumber, fileHolding } from '../core/cells';
import { InputError } from '../core/errors';
import {
  hasEntry,
  invocationIn,
  invocationOfRun,
  loadingIn,
  loadingText,
  withPaths,
  type Invocation,
  type Loading,
} from '../core/invocation';
import { functionToName, type Run } from '../core/run';
import { realPath } from '../host/files';
import { usualEnvFile } from '../languages/environment';
import { findLanguage, LANGUAGES, languageToRun } from '../languages/registry';
import { rootOf, type ProjectOptions, type TargetSpec } from '../languages/target';
import { rootHere } from './changed-files';
import type { EditorContext } from './context';
import { acceptedImports } from './imports';
import { cellAt, notebookOverride, numberOf, pathOf, uriOfPath } from './notebook/cells';
import { cellsNow } from './notebook/following';
import { notebookOf, sourceIn } from './run-documents';
import { setting } from './settings';
import { confirmed } from './ui';

export type CallSpec = Invocation & Pick<TargetSpec, 'function'>;

async function selectedPython(uri: vscode.Uri): Promise<string | undefined> {
  if (!vscode.extensions.getExtension(PVSC_EXTENSION_ID)) return undefined;
  try {
    const { environments } = await PythonExtension.api();
    const found = await environments.resolveEnvironment(environments.getActiveEnvironmentPath(uri));
    return found?.executable.uri?.fsPath;
  } catch {
    // The project's own environment, or PATH, is tried next.
    return undefined;
  }
}

const folderOf = (uri: vscode.Uri): string =>
  vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);

/** A setting's path, with the variables that the Python extension's settings may hold. */
function pathIn(value: string, uri: vscode.Uri): string | undefined {
  const folder = folderOf(uri);
  const filled = value
    .trim()
    .replace(/\$\{workspace(Folder|Root)\}/g, () => folder)
    .replace(/\$\{env[:.](\w+)\}/g, (_, name: string) => process.env[name] ?? '');
  return filled ? path.resolve(folder, filled) : undefined;
}

const pathSetting = (name: string, uri: vscode.Uri): string | undefined =>
  pathIn(setting(name, z.string(), uri), uri);

export const rootFor = (uri: vscode.Uri): string =>
  rootOf(realPath(fileHolding(pathOf(uri))), { root: pathSetting('root', uri) });

/** The file that `python.envFile` names, if it exists and is not the one that is read anyway. */
function pythonEnvFile(uri: vscode.Uri): string | undefined {
  const language = languageToRun(uri.fsPath);
  if (language?.id !== 'python') return undefined;
  const named = vscode.workspace.getConfiguration('python', uri).get('envFile');
  const file = pathIn(typeof named === 'string' && named ? named : '.env', uri);
  if (!file || !statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return realPath(file) === usualEnvFile(language, rootFor(uri)) ? undefined : file;
}

/** What the settings say of the project that a file or folder is in. */
export async function projectOptionsFor(uri: vscode.Uri): Promise<ProjectOptions> {
  const loading = loadingIn({
    prepare: languageToRun(uri.fsPath) && (acceptedImports(uri.fsPath) ?? prepareFor(uri)),
    root: pathSetting('root', uri),
    envFile: pathSetting('envFile', uri) ?? pythonEnvFile(uri),
  });
  return { ...loading, runtimes: await chosenRuntimes(uri) };
}

/** Code is in one language, so this setting can be given for each. */
function prepareFor(uri: vscode.Uri): string {
  const open = vscode.workspace.textDocuments.find((each) => each.fileName === uri.fsPath);
  const languageId = open?.languageId ?? languageToRun(uri.fsPath)!.editorIds[0]!;
  return setting('prepare', z.string(), { uri, languageId });
}

/** The interpreter for each language, where the user has chosen one. */
async function chosenRuntimes(uri: vscode.Uri): Promise<TargetSpec['runtimes']> {
  const configured = (name: string): string | undefined => {
    const value = setting(name, z.string(), uri).trim();
    return /[\\/$]/.test(value) ? pathIn(value, uri) : value || undefined;
  };
  const runtimes = Object.fromEntries(
    LANGUAGES.map(({ id, runtimeOption }) => [id, configured(`${runtimeOption.name}Path`)]),
  );
  // For a notebook, the Python extension answers with the kernel that is selected.
  if (languageToRun(uri.fsPath)?.id === 'python')
    runtimes.python ??= await selectedPython(vscode.Uri.file(fileHolding(uri.fsPath)));
  return runtimes;
}

export const isOnDisk = (uri: vscode.Uri): boolean => uri.scheme === 'file' || Boolean(cellAt(uri));

export function requireFile(uri: vscode.Uri): void {
  if (isOnDisk(uri)) return;
  throw new InputError(
    'unsupported',
    'This document is not a file on disk.',
    'Save it in your project first.',
  );
}

/** A call in a file as it stands in the editor, with every other unsaved source file too. */
export async function specFor(source: vscode.Uri, call: CallSpec): Promise<TargetSpec> {
  requireFile(source);
  const uri = vscode.Uri.file(pathOf(source));
  const unsaved = vscode.workspace.textDocuments.filter(
    (document) =>
      document.isDirty && document.uri.scheme === 'file' && findLanguage(document.fileName),
  );
  return {
    ...(await projectOptionsFor(uri)),
    ...invocationIn(call),
    function: call.function,
    file: uri.fsPath,
    overrides: {
      ...Object.fromEntries(unsaved.map((document) => [document.fileName, document.getText()])),
      ...notebookOverride(uri.fsPath),
    },
    realDatabase: setting('django.realDatabase', z.boolean(), uri),
  };
}

/** Where a run's target cell is now, and the number of its last cell. */
async function placeInNotebook(run: Run): Promise<{ uri: vscode.Uri; cell?: number }> {
  const { root, file, script } = run.target;
  if (!notebookOf(run)) await uriOfPath(path.join(root, file));
  const cells = cellsNow(run, notebookOf(run)!);
  const [own, last] = [cells[cellNumber(file)! - 1], cells.at(-1)];
  if (!own || (script && !last))
    throw new InputError(
      'out-of-date',
      'The cell that ran is gone.',
      'Run another from its status bar.',
    );
  // With no number, a call takes the cells that it needs.
  const isFixed = last && (script || numberOf(last) > numberOf(own));
  return {
    uri: vscode.Uri.file(pathOf(own.document.uri)),
    cell: isFixed ? numberOf(last) : undefined,
  };
}

/** A run's call, to make again in today's code. Undefined if the user will not run a stranger's. */
export async function specOfRun(context: EditorContext, run: Run): Promise<TargetSpec | undefined> {
  const { setup, root, file } = run.target;
  if (!hasEntry(run.target)) {
    throw new InputError(
      'unsupported',
      'This run was recorded in a debug session, so it has no call to make again.',
      'Pause there again, and use Predict from here.',
    );
  }
  const imported = context.current.run?.id === run.id && context.current.shown?.imported;
  // A saved run's paths are those of the machine that made it.
  const here = run.imported ? rootHere(run.target) : root;
  if (here === undefined) {
    throw new InputError(
      'not-found',
      `This workspace has no ${fileHolding(file)}, which the saved run is of.`,
      'Use Predict & run in the project that it came from, or in the gallery for a lesson.',
    );
  }
  const local = { ...run, target: { ...run.target, root: here } };
  // Under the name that the editor knows it by, which decides its settings and its interpreter.
  const open = vscode.workspace.textDocuments.find(
    (document) => document.uri.scheme === 'file' && sourceIn(local, document) === run.sources[0],
  );
  const { uri, cell } = run.target.cells
    ? await placeInNotebook(local)
    : { uri: open?.uri ?? vscode.Uri.file(path.join(here, file)), cell: undefined };
  const question = 'This call came from a saved file. Run it on this machine?';
  const moved = (name: string): string => path.resolve(here, path.relative(root, name));
  const invocation = invocationOfRun(run.target);
  const loading: Loading = withPaths(loadingIn(invocation), imported ? moved : String);
  const code = [
    `In ${vscode.workspace.asRelativePath(uri)}, as it is now:`,
    loadingText(loading),
    setup,
    run.target.script ? startText(run.target) : callText(run.target),
  ]
    .filter(Boolean)
    .join('\n');
  if (imported && !(await confirmed(question, 'Run', code))) return undefined;
  return specFor(uri, {
    ...invocation,
    ...loading,
    cell,
    function: functionToName(run.target),
  });
}
