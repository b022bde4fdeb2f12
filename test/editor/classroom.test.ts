import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { MISTAKEN, traced, withAnswer } from '../report/runs';
import { TOTAL } from '../support/total';
import { eventually, test } from './support/test';

test('a student predicts a call, sees nothing of it beforehand, keeps the answers through a reload, and is scored beside the baseline', async ({
  editor,
  session,
}) => {
  editor.addFiles({ 'total.py': TOTAL });
  const code = await editor.open('total.py');
  // VS Code drops its first request for lenses if the editor loses the focus before it is made.
  await code
    .lens(/Predict & run/)
    .first()
    .waitFor();
  await editor.evaluate(
    (vscode, file) =>
      vscode.commands.executeCommand('foretrace.predictYourself', vscode.Uri.file(file), 'total', {
        call: 'total([-1, 4])',
      }),
    editor.path('total.py'),
  );
  const page = editor.webview();
  for (const line of [2, 3, 4, 7, 10, 8]) await page.locator(`[data-step="${line}"]`).click();
  await editor.page.keyboard.press('Backspace');
  await page.getByLabel('Line numbers to add').fill('3 4 7 10 3 8');
  await editor.page.keyboard.press('Enter');
  await page.getByLabel('Value').fill('8');
  await editor.command('foretrace.showReport');
  await editor.notification('No run is on show');

  // Unlike the browser's own reload, this waits until the list of tabs is saved.
  void editor.command('workbench.action.reloadWindow');
  await session.driver.connected();
  await editor.tab('Predict: total([-1, 4])');
  expect(await page.getByLabel('Value').inputValue()).toBe('8');
  expect(await page.locator('.trail li').count()).toBe(11);

  await page.getByRole('button', { name: 'Score my prediction' }).click();
  await eventually(() => page.locator('#scoreboard thead').innerText()).toMatch(
    /You\s+baseline \(no model/,
  );
  expect(await page.locator('#scoreboard tbody').innerText()).toMatch(
    /step 4[^]*✗ wrong at step 4[^]*Result\s+✓ right/,
  );
  await eventually(() => code.gutter()).toMatchObject({
    2: 'agrees',
    5: 'not-predicted',
    7: 'count-differs',
  });

  await code.lens(/^✗ Wrong: trace.* · You/).waitFor();

  await editor.command('foretrace.exportPresentation');
  await editor.saveAs('class.html');
  const exported = () => readFileSync(editor.path('class.html'), 'utf8');
  const offer = await editor.notification('Your own quiz answer was left out');
  expect(exported()).toContain('"origin":"baseline"');
  expect(exported()).not.toContain('"origin":"person"');
  await offer.getByRole('button', { name: 'Put it in' }).click();
  await eventually(exported).toContain('"origin":"person"');

  await page.getByRole('button', { name: 'Try again' }).click();
  await eventually(() => code.gutter()).toEqual({});
});

test('presenting takes the marks away, reveals a step at a time, and exports one page', async ({
  editor,
}) => {
  editor.addFiles({ 'total.py': TOTAL });
  await editor.open('total.py');
  await editor.check('total.py', 'total', { call: 'total([-1, 4])' });
  await editor.palette('Foretrace: Present This Run');
  await editor.tab('Present: total([-1, 4])');
  const page = editor.webview();
  await page.getByRole('button', { name: 'Reveal' }).click();
  await page.getByRole('button', { name: 'Larger' }).click();
  await editor.page.keyboard.press('Space');
  await eventually(() => page.locator('.caption h2').innerText()).toBe('Step 2: line 3');
  expect(await editor.page.locator('.tabs-container .tab', { hasText: 'Report' }).count()).toBe(0);

  await page.getByRole('button', { name: 'Menu' }).click();
  await page.getByRole('button', { name: 'Export for a class' }).click();
  await editor.quickInput.waitFor('Save one page');
  await eventually(() => editor.quickInput.widget.locator('input').last().inputValue()).toContain(
    'total.class.html',
  );
  await editor.saveAs('class.html');
  expect(readFileSync(editor.path('class.html'), 'utf8')).toContain(
    '<title>total([-1, 4]) · Foretrace</title>',
  );
});

test('a saved run is exported on the prediction whose tab is selected', async ({ editor }) => {
  const run = await traced({ 'total.py': TOTAL }, 'total([-1, 4])');
  const answered = withAnswer(withAnswer(run, MISTAKEN), { trace: [2] }, { model: 'second' });
  editor.addFiles({ 'total.ftrace': JSON.stringify(answered) });
  await editor.open('total.ftrace');
  await editor
    .webview()
    .getByRole('tab', { name: /second/ })
    .click();
  await editor.page.getByRole('button', { name: 'Export for a Class' }).click();
  await editor.saveAs('class.html');
  expect(readFileSync(editor.path('class.html'), 'utf8')).toContain(
    '"start":"menu","prediction":1',
  );
});
