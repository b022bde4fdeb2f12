import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { bench, record } from '../../api';
import { digestOf } from '../../host/digest';
import { FILES } from '../../bench/folder/plan';
import { BENCHMARK } from '../../bench/kind';
import { PROMPTS, type Tier } from '../../bench/options';
import { inheritedText } from '../../bench/report/words';
import { progressText, type Progress } from '../../core/progress';
import { estimateText, type Tokens } from '../../bench/runner/tokens';
import { askingOnce } from '../../observe/repeats';
import { confirmRepeat, mayRunManyTimes } from '../consent';
import type { EditorContext } from '../context';
import { requiredAskers } from '../models/chosen';
import { inHistory } from '../read-only';
import { openResult } from '../results/viewer';
import { checkOptions, passLimits, setting } from '../settings';
import { workspaceStorage } from '../storage';
import { projectOptionsFor } from '../target';
import { confirmed } from '../ui';

/** `record` is a project whose tests are to make the suite. */
type Choice = { suite: string; record?: vscode.Uri };

const TIER_ITEMS: Record<Tier, vscode.QuickPickItem> = {
  'builtin:quick': { label: 'The quick tier', description: 'A few short calls, for a first look' },
  builtin: { label: 'The built-in suite', description: 'Python and JavaScript' },
  'builtin:hard': {
    label: 'The hard tier',
    description: 'Long calls that strong models get wrong',
  },
};

async function pickSuite(storage: string): Promise<Choice | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const own = folders.flatMap(({ name, uri }) => {
    const suite = path.join(storage, digestOf(uri.fsPath), `${name}.jsonl`);
    const anew = {
      label: 'Record calls from the tests',
      description: name,
      choice: { suite, record: uri },
    };
    const again = { label: 'The calls recorded last time', description: name, choice: { suite } };
    return existsSync(suite) ? [again, anew] : [anew];
  });
  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { choice?: Choice }>(
    [
      ...own,
      ...Object.entries(TIER_ITEMS).map(([suite, item]) => ({ ...item, choice: { suite } })),
      { label: 'A file…', description: "A suite, CoCoNUT's CSV or CRUXEval's JSON Lines" },
    ],
    { title: 'Benchmark models on which calls?' },
  );
  if (picked === undefined || picked.choice) return picked?.choice;
  const [file] = (await vscode.window.showOpenDialog({ title: 'Open a suite' })) ?? [];
  return file && { suite: file.fsPath };
}

function approve(estimate: Tokens): Promise<boolean> {
  const detail = `This takes ${estimateText(estimate)}. You can cancel and go on later, and no finished request is sent twice.`;
  return confirmed('Ask the models?', 'Ask', detail);
}

/** Results stay in the history, where the same suite finds them again. */
export async function benchmark(context: EditorContext, file?: vscode.Uri): Promise<void> {
  const storage = path.join(workspaceStorage(context.extension), BENCHMARK.plural);
  const choice = file ? { suite: file.fsPath } : await pickSuite(storage);
  if (choice === undefined) return;
  const near = choice.record ?? file ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  if (!(await mayRunManyTimes(context, near, 'a benchmark'))) return;
  const project = near && (await projectOptionsFor(near));
  const { only, ask, scope } = checkOptions(near);
  const limits = passLimits(near);
  const models = await requiredAskers(context);
  const out = (await context.results.history()).folderOf(BENCHMARK, digestOf(choice.suite));

  const benched = await context.work.run('Benchmarking', async ({ signal, onProgress: show }) => {
    const onProgress = (progress: Progress): void => show(progressText(progress));
    const shared = {
      signal,
      onProgress,
      ...project,
      confirmRepeat: askingOnce(confirmRepeat('suite')),
    };
    if (choice.record) {
      const options = { ...shared, ...limits, out: choice.suite };
      const { problems } = await record(choice.record.fsPath, options);
      for (const problem of problems) context.log.warn(problem);
    }
    return bench(choice.suite, {
      ...{ ...shared, ...limits, out, approve, models, only, ask, scope },
      // Each model has its own, from the settings.
      temperature: null,
      prompts: [setting('promptStyle', z.enum(PROMPTS))],
    });
  });
  context.results.changed.fire();
  if (benched === undefined) return;
  for (const { model, error } of benched.failedModels) context.work.showError(`${model}: ${error}`);
  for (const model of benched.inheritors)
    void vscode.window.showWarningMessage(inheritedText(model));
  await openResult(BENCHMARK, inHistory(path.join(out, FILES.plan)));
  const copy = 'Copy its path';
  void vscode.window
    .showInformationMessage('The report is saved in a folder, with its CSV and JSON.', copy)
    .then((picked) => picked && vscode.env.clipboard.writeText(out));
}
