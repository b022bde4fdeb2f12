import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { eventually, test } from './support/test';

const COUNT = `
  def count(limit):
      """
      >>> count(2)
      1
      """
      total = 0
      for n in range(limit):
          total += n
      return total
`;

test('the cliff is found from the cursor, shown, and saved whole', async ({ editor }) => {
  await editor.useEndpoint((await chatServer('[6, 7, 8, 7, 9]')).baseUrl);
  editor.addFiles({ 'count.py': COUNT });
  await editor.open('count.py', 6);
  await editor.palette('Foretrace: Find the Cliff');
  await editor.quickInput.waitFor('where its size goes');
  await editor.quickInput.enter();
  await editor.quickInput.waitFor('its sizes');
  await editor.quickInput.enter('n=1,3');
  const page = editor.webview();
  await page
    .getByText('right up to n = 1 (5 steps). At n = 3 (9 steps) it got the trace wrong')
    .waitFor();
  await page.getByRole('button', { name: '3', exact: true }).click();
  await page.getByText('First divergence at step 5: loop left early').first().waitFor();
  await editor.listedInRuns('Cliff: count(n)');

  await editor.command('foretrace.saveStudy');
  await editor.saveAs('mine.ftstudy');
  expect((await foretrace(['show', editor.path('mine.ftstudy')])).stdout).toContain(
    'loop left early',
  );
});

test('one click on a run finds the smallest call that the model gets wrong', async ({ editor }) => {
  await editor.useEndpoint((await chatServer('[6, 7, 8, 7, 8, 7, 9]')).baseUrl);
  editor.addFiles({ 'breaks.py': COUNT });
  await editor.open('breaks.py', 6);
  await editor.palette('Foretrace: Predict & Run');
  await editor.quickInput.pick('count(2)');
  await editor.textEditor('breaks.py').lens('✓ Right: trace').waitFor();
  await eventually(() => editor.textEditor('breaks.py').lens('measuring').count()).toBe(0);
  await editor.palette('Foretrace: Find Where It Breaks');
  await editor.webview().getByText('At n = 3 (9 steps) it got the trace wrong').waitFor();
  await editor.textEditor('breaks.py').lens('✗ Wrong: trace').waitFor();
});

test('shaking asks about the original twice, and about each change', async ({ editor }) => {
  const server = await chatServer('[6, 7, 8, 7, 8, 7, 9]');
  await editor.useEndpoint(server.baseUrl);
  editor.addFiles({ 'shaken.py': COUNT });
  await editor.open('shaken.py', 6);
  await editor.palette('Foretrace: Shake It');
  await editor.quickInput.pick('count(2)');
  await editor.webview().getByText('Asked again with no change, it stayed the same.').waitFor();
  const prompts = server.requests.map(({ prompt }) => prompt);
  expect([prompts.length, new Set(prompts).size]).toEqual([6, 5]);
});

test('a study asks first when the code is meant to run only once', async ({ editor }) => {
  await editor.settings({ 'foretrace.runOnce': true });
  editor.addFiles({ 'once.py': `${COUNT}  open("ran.txt", "w").close()\n` });
  await editor.open('once.py', 6);
  const shaking = editor.evaluate((vscode) => vscode.commands.executeCommand('foretrace.shake'));
  await editor.quickInput.pick('count(2)');
  await editor.answerDialog('foretrace.runOnce is on', 'Cancel');
  await shaking;
  expect(existsSync(editor.path('ran.txt'))).toBe(false);
});

test('a lesson opens with its recorded run, and the lessons stay in sight', async ({ editor }) => {
  await editor.settings({ 'foretrace.openReport': true });
  await editor.palette('Foretrace: Open the Gallery of Lessons');
  const recorded = editor.webview().getByRole('button', { name: 'See what really happens' });
  await recorded.nth(1).click();
  await eventually(() => editor.textEditor('long_loop.py').gutter()).toMatchObject({ 2: 'ran' });
  await editor.textEditor('long_loop.py').lens('returned 16').waitFor();
  const first = editor.webview().locator('#lesson-0');
  await first.getByText('Predicted beside actual').click();
  await first.getByRole('button', { name: 'Show the marks of a large chat model' }).click();
  await editor
    .textEditor('drift.py')
    .lens(/✗ Wrong: .*result/)
    .waitFor();
});

test('a lesson is predicted by the chosen model, or by the student', async ({ editor }) => {
  await editor.palette('Foretrace: Open the Gallery of Lessons');
  const lesson = editor.webview().locator('#lesson-4');
  await lesson.getByRole('button', { name: 'Predict & run' }).click();
  await eventually(() => editor.textEditor('familiar.py').gutter()).toMatchObject({ 3: 'agrees' });
  await lesson.getByRole('button', { name: 'Predict it yourself' }).click();
  await editor.tab('Predict: binary_search');
});
