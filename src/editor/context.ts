import * as vscode from 'vscode';
import { CurrentRun } from './current-run';
import { serveReadOnlyDocuments } from './read-only';
import { Results } from './results/results';
import { Work } from './work';

/**
 * What features share. It is made during activation, so it imports nothing heavy. What needs no
 * shared state is a plain module beside it, for a feature to load on first use:
 *
 *   settings.ts        checkOptions(uri)
 *   target.ts          specFor(uri, call), specOfRun(context, run)
 *   consent.ts         mayRunCode(context), mayRunManyTimes(context, uri, what)
 *   calls/function.ts  pickFunction(uri, name)
 *   calls/picker.ts    pickCall(context, target)
 *   models/chosen.ts   chosenAskers(context), chosenModel(context)
 *   save-as.ts         saveResultAs(kind, result)
 *   results/viewer.ts  keepAndOpen(context, kind, result)
 *   page.ts            openPage(context, options), a webview from HTML
 */
export interface EditorContext {
  readonly extension: vscode.ExtensionContext;
  readonly log: vscode.LogOutputChannel;
  /** The run that the overlay, the lenses and the report show. */
  readonly current: CurrentRun;
  readonly results: Results;
  /** Long work, with progress and Cancel. */
  readonly work: Work;
  /** Registers a command. Whatever it throws is shown to the user. */
  command<Args extends unknown[]>(id: string, handler: (...args: Args) => unknown): void;
  /** Disposes of these when the extension ends. */
  own(...disposables: vscode.Disposable[]): void;
}

export function createContext(extension: vscode.ExtensionContext): EditorContext {
  const log = vscode.window.createOutputChannel('Foretrace', { log: true });
  const work = new Work(log);
  const results = new Results(extension, log);
  const current = new CurrentRun(results);
  const own = (...disposables: vscode.Disposable[]): void =>
    void extension.subscriptions.push(...disposables);
  own(work, results, current, log, serveReadOnlyDocuments());
  return {
    extension,
    log,
    current,
    results,
    work,
    own,
    command: <Args extends unknown[]>(id: string, handler: (...args: Args) => unknown) =>
      own(
        vscode.commands.registerCommand(id, (...args: Args) => work.guard(() => handler(...args))),
      ),
  };
}
