import { readFileSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { chatServer, respond } from '../support/chat-server';
import { foretrace } from '../support/cli';
import type { Editor } from './support/editor';
import {
  ALL_RIGHT,
  CALL,
  ONE_BRANCH_WRONG,
  RIGHT_REPLY,
  TOTAL,
  TRACE_ONLY,
  WRONG_REPLY,
} from './support/programs';
import { eventually, test } from './support/test';

const ONCE = { ...TRACE_ONLY, 'foretrace.runOnce': true };

const pageText = (editor: Editor) => () => editor.webview().locator('body').innerText();

async function paste(editor: Editor, reply: string, name: string): Promise<void> {
  await editor.evaluate((vscode, text) => vscode.env.clipboard.writeText(text), reply);
  // An earlier test may have copied a prompt for another call.
  const dialog = editor.page.locator('.monaco-dialog-box');
  await editor.command('foretrace.pasteReply');
  await dialog.or(editor.quickInput.widget).waitFor();
  if (await dialog.isVisible()) await editor.answerDialog('a different run', 'Score it');
  await editor.quickInput.waitFor('Which model wrote it?');
  await editor.quickInput.enter(name);
}

test("a reply pasted into an opened run is kept, and Run again runs today's file and sends nothing", async ({
  editor,
}) => {
  const server = await chatServer(RIGHT_REPLY);
  await editor.useEndpoint(server.baseUrl);
  await editor.settings(ONCE);
  editor.addFiles({ 'kept.py': TOTAL });
  const flags = ['--call', CALL.call, '--only', 'trace', '--out', 'kept.ftrace'];
  await foretrace(['run', 'kept.py', ...flags], { cwd: editor.root });
  const saved = readFileSync(editor.path('kept.ftrace'), 'utf8');
  const [page, code] = [pageText(editor), editor.textEditor('kept.py')];

  await editor.open('kept.ftrace');
  await eventually(page).toContain('Show marks on the code');
  await paste(editor, WRONG_REPLY, 'my chat');
  await eventually(page).toContain('What my chat predicted is kept in the Runs view');
  await editor.command('foretrace.present');
  await editor.tab('Present: ');
  await editor.evaluate(({ commands }) =>
    commands.executeCommand('workbench.action.closeAllGroups'),
  );

  await editor.open('kept.ftrace');
  await editor.reportAction('Show marks on the code');
  await eventually(() => code.gutter()).toEqual(ONE_BRANCH_WRONG);
  expect(readFileSync(editor.path('kept.ftrace'), 'utf8')).toBe(saved);

  editor.addFiles({ 'kept.py': TOTAL.replace('2 * x', '3 * x') });
  await eventually(page).toContain('kept.py has changed since this run.');
  // From the history too, it is still a call that came from a file.
  await editor.command('foretrace.clear');
  await editor.command('foretrace.runs.focus');
  await editor.page
    .getByRole('treeitem', { name: /my chat/ })
    .first()
    .click();
  await editor.command('workbench.action.closeSidebar');
  await editor.reportAction('Run again with no model');
  await editor.answerDialog('kept.py, as it is now', 'Run');
  await eventually(() => code.annotations()).toMatchObject({
    1: expect.stringContaining('returned 12'),
  });
  expect(server.requests).toEqual([]);
});

test('a reply pasted into a lesson is there when the lesson is opened again', async ({
  editor,
}) => {
  await editor.command('foretrace.openGallery');
  const show = editor.webview().getByRole('button', { name: 'See what really happens' }).nth(1);
  const code = editor.textEditor('long_loop.py');
  await show.click();
  await code.lens('returned 16').waitFor();
  await paste(editor, '{"outcome": {"kind": "returned", "value": "15"}}', 'my guess');
  await code.lens('my guess').waitFor();
  await editor.command('foretrace.clear');
  await code.lens('my guess').waitFor({ state: 'hidden' });
  await show.click();
  await code.lens('my guess').waitFor();
  await editor.listedInRuns('my guess');

  // Other tests open this lesson too.
  await editor.command('foretrace.clearHistory');
  await editor.answerDialog("this workspace's history", 'Delete');
  await code.lens('my guess').waitFor({ state: 'hidden' });
});

test('Run again asks a model that was chosen or cancelled, and a failure keeps its earlier score', async ({
  editor,
}) => {
  const hang = () => new Promise<string>(() => {});
  const server = await chatServer(hang, RIGHT_REPLY, respond(400, 'Not now'));
  await editor.settings(ONCE);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL, 'measure');
  await editor.command('foretrace.showReport');
  await editor.webview().getByText('Run again with no model').waitFor({ state: 'attached' });

  await editor.useEndpoint(server.baseUrl);
  await editor.reportAction('Run again with scripted');
  await eventually(() => server.requests.length).toBe(1);
  await eventually(pageText(editor)).toContain('Waiting for scripted');
  await editor.command('foretrace.cancel');
  await eventually(pageText(editor)).not.toContain('Waiting for scripted');
  await editor.reportAction('Run again with scripted');
  await eventually(() => code.gutter()).toEqual(ALL_RIGHT);
  await eventually(() => editor.page.locator('.notification-toast').count()).toBe(0);

  await editor.command('foretrace.askModel');
  await editor.quickInput.pick('scripted');
  await editor.notification(/Not now.*Its earlier answer stays/);
  expect(await code.gutter()).toEqual(ALL_RIGHT);
  expect(await pageText(editor)()).not.toContain('no reply');
});

const PRICES = {
  'pyproject.toml': '',
  'prices.py':
    'from rates import RATE\nfrom rounding import whole\n\ndef price(net):\n    return whole(net * RATE)\n',
  'rates.py': 'RATE = 1.5\n',
  'rounding.py': 'def whole(x):\n    return int(x)\n',
  'test_prices.py': 'from prices import price\n\ndef test_price():\n    assert price(2) == 3\n',
};

test('a change to an imported constant, the test or a closed helper makes marks and report stale', async ({
  editor,
}) => {
  await editor.settings(ONCE);
  editor.addFiles(PRICES);
  const code = await editor.open('prices.py');
  await editor.check('prices.py', 'price', { test: 'test_prices.py::test_price' }, 'measure');
  await editor.command('foretrace.showReport');
  const expectChanged = async (file?: string): Promise<void> => {
    await eventually(() => code.gutter()).toEqual({ 5: file ? 'stale ran' : 'ran' });
    const notice = async () => /\S+(?= has changed since this run)/.exec(await pageText(editor)());
    await eventually(async () => (await notice())?.[0]).toBe(file);
  };
  await expectChanged();

  editor.addFiles({ 'rates.py': 'RATE = 2\n' });
  await expectChanged('rates.py');
  editor.addFiles({ ...PRICES, 'test_prices.py': PRICES['test_prices.py'].replace('3', '4') });
  await expectChanged('test_prices.py');
  editor.addFiles(PRICES);
  rmSync(editor.path('rounding.py'));
  await expectChanged('rounding.py');
  editor.addFiles(PRICES);
  await expectChanged();

  await editor.evaluate(async (vscode, file) => {
    const edit = new vscode.WorkspaceEdit();
    edit.insert(vscode.Uri.file(file), new vscode.Position(0, 7), '1');
    await vscode.workspace.applyEdit(edit);
  }, editor.path('rates.py'));
  await eventually(pageText(editor)).toContain('rates.py has changed since this run');
});
