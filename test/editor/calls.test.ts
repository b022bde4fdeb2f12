import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { chatServer } from '../support/chat-server';
import { TOTAL, TRACE_ONLY } from './support/programs';
import { eventually, test } from './support/test';

test('a call with set-up is written in an editor, offered again, and saved in the project', async ({
  editor,
}) => {
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await code.lens('Measure only').first().click();
  await editor.quickInput.pick('Write a call with set-up');
  await editor.textEditor('Untitled').lens('Run this call').waitFor();
  await editor.page.keyboard.insertText('items = [5, 6]');
  await editor.page.keyboard.press('ControlOrMeta+Enter');
  await eventually(() => code.annotations()).toMatchObject({ 1: 'total(items) returned 22' });
  expect(await editor.page.locator('.tab', { hasText: 'Untitled' }).count()).toBe(0);

  await code.lens('Predict & run').first().click();
  const earlier = editor.quickInput.row('items = [5, 6]');
  await earlier.hover();
  await earlier.getByLabel('Save in').click();
  const file = editor.path('.foretrace/calls.json');
  await eventually(() => existsSync(file)).toBe(true);
  expect(JSON.parse(readFileSync(file, 'utf8')).calls).toEqual([
    { file: 'sums.py', function: 'total', call: 'total(items)', setup: 'items = [5, 6]' },
  ]);
});

test('a misspelt saved call is pointed out, beside those that are right', async ({ editor }) => {
  const calls = ['total', 'totl'].map((name) => ({
    file: 'sums.py',
    function: name,
    call: `${name}([9])`,
  }));
  editor.addFiles({
    'sums.py': TOTAL,
    '.foretrace/calls.json': JSON.stringify({ format: 1, calls }),
  });
  await editor.open('sums.py');
  await editor.command('foretrace.measure');
  await editor.quickInput.row('total([9])').waitFor();
  await editor.quickInput.pick('Entry 2: sums.py has no function totl.');
  await editor.tab('calls.json');
});

test('a test that reaches the function is offered, and supplies its arguments', async ({
  editor,
}) => {
  await editor.settings({ ...TRACE_ONLY, 'foretrace.pythonPath': devPython() });
  editor.addFiles({
    'pyproject.toml': '',
    'sums.py': TOTAL,
    'test_sums.py':
      'from sums import total\n\ndef test_three():\n    assert total([1, 1, 1]) == 6\n',
  });
  const code = await editor.open('sums.py');
  await code.lens('Measure only').first().click();
  await eventually(() => editor.quickInput.labels()).toEqual([
    'total([-1, 4])',
    'Type a call…',
    'Write a call with set-up…',
    'test_three',
    'Run these tests to see which reach it',
  ]);
  await editor.quickInput.pick('test_three');
  await eventually(() => code.annotations()).toMatchObject({
    1: expect.stringContaining('test passed'),
    10: '3×',
  });
});

test("a model's suggestion is shown whole before it runs", async ({ editor }) => {
  const setup = 'open("ran.txt", "w").close()\nitems = [7]';
  const server = await chatServer(JSON.stringify([{ size: 'small', setup, call: 'total(items)' }]));
  await editor.useEndpoint(server.baseUrl);
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await code.lens('Measure only').first().click();
  await editor.quickInput.row('Suggest calls').waitFor();
  expect(server.requests).toEqual([]);
  await editor.quickInput.pick('Suggest calls');
  await editor.quickInput.pick('opens for review');
  const draft = editor.textEditor('Untitled');
  await eventually(() => draft.text()).toContain(setup);
  expect(existsSync(editor.path('ran.txt'))).toBe(false);
  await draft.lens('Run this call').click();
  await eventually(() => code.annotations()).toMatchObject({ 1: 'total(items) returned 14' });
});

test('a function with no example is offered a call, which is tried once the user agrees', async ({
  editor,
}) => {
  await editor.settings({
    'foretrace.runOnce': true,
    'foretrace.models': [{ provider: 'baseline' }],
  });
  editor.addFiles({
    'gains.py': `
      def gains(values):
          kept = []
          for value in values:
              if value < 0:
                  continue
              kept.append(value * 2)
          return kept`,
  });
  const code = await editor.open('gains.py');
  await code.lens('Predict & run').first().click();
  await editor.quickInput.row(/gains\(\[5, 3, 8, 3, 1\]\).*not tried/).waitFor();
  await editor.quickInput.pick('Find a call that works');
  await editor.answerDialog('finding a call runs your code many times', 'Run');
  await editor.quickInput.row('runs 6 of its 6 lines').waitFor();
  await editor.quickInput.row(/gains\(many\).*large: took/).waitFor();
  await editor.settings({ 'foretrace.runOnce': false, 'foretrace.measure': ['trace', 'memory'] });
  await editor.quickInput.enter();
  await code.lens('Make it larger').waitFor();
  await editor.command('foretrace.showReport');
  await editor.reportAction('Make it larger');
  await eventually(() => code.annotations()).toMatchObject({
    1: expect.stringContaining('gains(many)'),
  });
});
