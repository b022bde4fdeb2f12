import { expect } from 'vitest';
import { notebook, SUMS } from '../notebooks/support';
import { chatServer } from '../support/chat-server';
import { eventually, test } from './support/test';
import { TextEditor } from './support/text-editor';

test('a function in a cell and a whole cell get marks, which follow the cell when it moves', async ({
  editor,
}) => {
  const { page } = editor;
  const trace = [2, 3, 4, 6, 'cell2:2', 3, 4, 6, 'cell2:2', 3, 7];
  const reply = JSON.stringify({ trace, outcome: { kind: 'returned', value: '6' } });
  await editor.useEndpoint((await chatServer(reply)).baseUrl);
  await editor.settings({ 'notebook.lineNumbers': 'on', 'foretrace.measure': ['trace'] });
  editor.addFiles({ 'sums.ipynb': notebook(SUMS), '.git/HEAD': '' });
  const addresses = await editor.evaluate(async (vscode, file) => {
    const opened = await vscode.workspace.openNotebookDocument(vscode.Uri.file(file));
    await vscode.window.showNotebookDocument(opened);
    // Left unsaved.
    const edit = new vscode.WorkspaceEdit();
    edit.replace(opened.cellAt(1).document.uri, new vscode.Range(1, 9, 1, 10), '3');
    await vscode.workspace.applyEdit(edit);
    return opened.getCells().map(({ document }) => document.uri.fragment);
  }, editor.path('sums.ipynb'));
  const cell = (number: number) => new TextEditor(page, addresses[number]!);
  const [double, total, last] = [cell(2), cell(3), cell(5)];

  await total.lens('Predict & run').click();
  await editor.quickInput.enter('total(data)');
  await eventually(() => total.lenses()).toContainEqual(
    expect.stringMatching(/^✗ Wrong: trace.*result/),
  );
  await eventually(() => total.annotations()).toMatchObject({
    1: 'total(data) returned 12',
    4: expect.stringContaining('first divergence: wrong branch'),
  });
  expect(Object.keys(await double.gutter())).toEqual(['2']);
  expect(await (await total.hover('if')).innerText()).toContain('wrong branch');
  await total.closeHover();

  await editor.evaluate((vscode) => {
    vscode.window.activeNotebookEditor!.revealRange(new vscode.NotebookRange(5, 6));
  });
  const row = page.locator('.monaco-list-row', { has: last.element });
  await row.locator('.cell-status-item', { hasText: 'Measure cell' }).click();
  const ran = 'cell 5 of sums.ipynb gave 12';
  await eventually(() => last.annotations()).toMatchObject({ 1: ran });

  await editor.evaluate(async (vscode) => {
    const added = new vscode.NotebookCellData(vscode.NotebookCellKind.Code, 'unused = 1', 'python');
    const edit = new vscode.WorkspaceEdit();
    const { uri } = vscode.window.activeNotebookEditor!.notebook;
    edit.set(uri, [vscode.NotebookEdit.insertCells(1, [added])]);
    await vscode.workspace.applyEdit(edit);
  });
  await eventually(() => last.annotations()).toMatchObject({ 1: `stale: ${ran}` });
  await editor.command('foretrace.rerun');
  await eventually(() => last.annotations()).toMatchObject({ 1: 'cell 6 of sums.ipynb gave 12' });

  await editor.command('foretrace.showReport');
  await editor
    .webview()
    .locator('.listing', { hasText: 'FACTOR * x' })
    .getByRole('button')
    .last()
    .click();
  await eventually(() =>
    editor.evaluate(({ window: { activeTextEditor: active } }) => [
      active?.document.uri.fragment,
      active?.selection.active.line,
    ]),
  ).toEqual([addresses[2], 1]);
});
