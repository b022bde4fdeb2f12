import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { fixture, storeAsFirstRelease } from '../results/support';
import { TRACE_ONLY } from './support/programs';
import { eventually, test } from './support/test';

/** For each kind: its file, its viewer, its row in the Runs view, and some text of its page. */
const SAVED = [
  ['run-1.ftrace', 'foretrace.savedRun', /^total\(\['tea'/, 'First divergence'],
  ['review-1.ftreview', 'foretrace.review', /^Review: /, 'Copy as Markdown'],
  ['cliff-1.ftstudy', 'foretrace.study', /^Cliff: steps_to_one/, 'It is right again at n = 4'],
  ['bench-1/bench.json', 'foretrace.benchmark', /^Benchmark: suite-1/, 'loop left early'],
] as const;

test('the Runs view opens and deletes every kind of result, as 0.1.0 kept them', async ({
  editor,
  session,
}) => {
  const workspace = await editor.evaluate((vscode) =>
    String(vscode.workspace.workspaceFolders![0]!.uri),
  );
  const extension = await editor.evaluate((vscode) =>
    vscode.extensions.all
      .find(({ packageJSON }) => packageJSON.name === 'foretrace')!
      .id.toLowerCase(),
  );
  const key = createHash('sha256').update(workspace).digest('hex').slice(0, 16);
  const storage = path.join(
    session.folder,
    '../data/User/globalStorage',
    extension,
    'workspaces',
    key,
  );
  rmSync(storage, { recursive: true, force: true });
  storeAsFirstRelease(storage);
  editor.addFiles({ 'new.py': 'def one():\n    return 1\n' });
  await editor.settings(TRACE_ONLY);
  await editor.check('new.py', 'one', { call: 'one()' }, 'measure');
  await editor.settings({ 'foretrace.openReport': true });
  await editor.command('foretrace.runs.focus');
  const rows = editor.page.getByRole('treeitem');
  const row = (label: RegExp) =>
    rows.filter({ has: editor.page.locator('.label-name', { hasText: label }) });
  await row(/^one/).waitFor();

  for (const [name, , label, text] of SAVED) {
    await row(label).click();
    await editor.webview().getByText(text).first().waitFor();
    await eventually(() => editor.selectedInRuns()).toMatch(label);
    expect(await editor.internalPaths()).toEqual([]);

    if (name.startsWith('bench')) {
      await editor.palette('Foretrace: Save Result As');
      await editor.saveAs('figures.md');
      expect(readFileSync(editor.path('figures.md'), 'utf8')).toContain('## Leaderboard');
      await editor.webview().getByRole('button', { name: '<b>two</b>', exact: true }).click();
      await editor.webview().getByRole('button', { name: 'Show in the editor' }).click();
      await eventually(() => editor.textEditor('program.py').gutter()).toMatchObject({
        2: 'agrees',
      });
      await eventually(() =>
        editor.page.getByRole('tab', { name: 'Benchmark: suite-1' }).count(),
      ).toBe(1);
    }
    await editor.evaluate((vscode) =>
      vscode.commands.executeCommand('workbench.action.closeAllGroups'),
    );
    // With its tab closed, the run that has marks is on show again, if the history has that.
    await eventually(() => editor.selectedInRuns()).toMatch(
      name.startsWith('bench') ? /^$/ : SAVED[0][2],
    );
  }

  await row(/^Cliff/).hover();
  await row(/^Cliff/)
    .getByRole('button', { name: 'Delete' })
    .click();
  await editor.answerDialog('Delete this study', 'Delete');
  await eventually(() => rows.count()).toBe(4);
  await editor.command('foretrace.clearHistory');
  await editor.answerDialog(/(?=.*2 runs)(?=.*1 review)(?=.*1 benchmark)/, 'Delete');
  await editor.page.getByText('No runs yet').waitFor();
  expect(existsSync(path.join(storage, 'benchmarks/8c52d78c'))).toBe(false);
  await editor.command('workbench.action.closeSidebar');
});

test('each viewer shows a git revision, and not the working copy', async ({ editor }) => {
  cpSync(fixture(''), editor.root, { recursive: true });
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Results']])
    execFileSync('git', args, { cwd: editor.root, stdio: 'ignore' });
  for (const name of [...SAVED.map(([file]) => file), 'bench-1/answers.jsonl'])
    writeFileSync(editor.path(name), '');

  for (const [name, viewType, , text] of SAVED) {
    await editor.evaluate(
      async (vscode, { root, file, viewType }) => {
        const git = (await vscode.extensions.getExtension('vscode.git')!.activate()).getAPI(1);
        await git.openRepository(vscode.Uri.file(root));
        const revision = git.toGitUri(vscode.Uri.file(file), 'HEAD');
        await vscode.commands.executeCommand('workbench.action.closeAllGroups');
        await vscode.commands.executeCommand('vscode.openWith', revision, viewType);
      },
      { root: editor.root, file: editor.path(name), viewType },
    );
    await editor.webview().getByText(text).first().waitFor();
  }
  await editor.open('cliff-1.ftstudy');
  expect(await editor.webview().getByRole('alert').innerText()).toContain('it is empty');
  await editor.evaluate(
    (vscode, root) => vscode.commands.executeCommand('git.close', vscode.Uri.file(root)),
    editor.root,
  );
});
