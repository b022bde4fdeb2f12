import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import { eventually, test } from './support/test';

test('a review shows the exact text before it is sent, and Apply keeps the top of the file', async ({
  editor,
}) => {
  const server = await chatServer('{"speedup": 1, "memoryRatio": 1, "sameBehaviour": true}');
  const saved = (lines: string[]) => `\uFEFF${lines.join('\r\n')}\r\n`;
  const rest = ['PASSWORD = "private-1"', 'MAIL = "private-2"'];
  editor.addFiles({
    'a.py': saved([
      '#!/usr/bin/env python3',
      'def f(n):',
      '    return n * n + len(PASSWORD)',
      ...rest,
    ]),
  });
  await editor.settings({
    'foretrace.review.searchInputs': 0,
    'foretrace.review.findTests': false,
    'foretrace.measure': ['memory'],
  });
  await editor.useEndpoint(server.baseUrl);
  await editor.open('a.py');
  const code = ['import math', 'def f(n):', '    return math.prod([n, n]) + len(PASSWORD)'];
  await editor.evaluate((vscode, text) => vscode.env.clipboard.writeText(text), code.join('\n'));
  await editor.command('foretrace.reviewClipboard');
  await editor.quickInput.waitFor('Which call of f?');
  await editor.quickInput.enter('f(3)');

  await editor.answerDialog(`Code from a.py goes to ${server.baseUrl}.`, 'Show the text');
  const question = await editor.notification('Send this text');
  const shown = await editor.evaluate((vscode) =>
    vscode.window.activeTextEditor!.document.getText(),
  );
  expect(server.requests).toEqual([]);
  await question.getByRole('button', { name: 'Send', exact: true }).click();
  await editor.tab('a.py: Speed not measured');
  expect(server.requests.map(({ prompt }) => prompt)).toEqual([shown]);
  expect(shown).not.toContain('private-');

  await editor.command('foretrace.applyReview');
  await eventually(() =>
    editor.evaluate(({ window }) => window.activeTextEditor?.document.isDirty),
  ).toBe(true);
  await editor.evaluate((vscode) => vscode.window.activeTextEditor!.document.save());
  await eventually(() => readFileSync(editor.path('a.py'), 'utf8')).toBe(
    saved(['#!/usr/bin/env python3', '', ...code, ...rest]),
  );
});

test('a call that writes a file is repeated only if the user agrees', async ({ editor }) => {
  editor.addFiles({
    'notes.py':
      'def note():\n    with open("notes.txt", "a") as notes:\n        notes.write("x")\n',
  });
  await editor.settings({ 'foretrace.runOnce': false });
  await editor.open('notes.py');
  const runsAfter = async (answer: string): Promise<number> => {
    const checked = editor.check('notes.py', 'note', { call: 'note()' });
    await editor.answerDialog(/up to \d+ more times[^]*wrote to notes\.txt/, answer);
    await checked;
    return readFileSync(editor.path('notes.txt')).length;
  };
  expect(await runsAfter("Don't repeat")).toBe(1);
  expect(await runsAfter('Repeat')).toBeGreaterThan(3);
});
