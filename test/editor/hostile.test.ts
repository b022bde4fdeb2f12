import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import type { Editor } from './support/editor';
import { TRACE_ONLY } from './support/programs';
import { eventually, test } from './support/test';

const HOSTILE = '\u202e$(squirrel) [evil](command:foretrace.showLog) <b>evil</b> \x1b[31m';

/** Whatever of HOSTILE has become an icon, a link or markup, or can reorder the text. */
const interpreted = ({ page }: Editor): Promise<string[]> =>
  page.evaluate(() =>
    [...document.querySelectorAll('.monaco-workbench *')]
      .filter(
        (element) =>
          element.matches('.codicon-squirrel') ||
          (element.matches('a, b') && element.textContent === 'evil') ||
          (element.childElementCount === 0 && element.textContent.includes('\u202e')),
      )
      .map(({ outerHTML }) => outerHTML),
  );

test('hostile text in a call, a value, a reply and a name stays text all over the editor', async ({
  editor,
}) => {
  const reply = { trace: [2, 3], outcome: { kind: 'returned', value: HOSTILE } };
  await editor.useEndpoint((await chatServer(JSON.stringify(reply))).baseUrl, HOSTILE);
  await editor.settings({ ...TRACE_ONLY, 'foretrace.openReport': true });
  const calls = [
    { file: 'echo.py', function: 'echo', call: `echo('${HOSTILE}')` },
    { file: HOSTILE, function: 'echo', call: 'echo(1)' },
  ];
  editor.addFiles({
    'echo.py':
      'def echo(text):\n    if text == "":\n        return 1\n    raise ValueError(text)\n',
    '.foretrace/calls.json': JSON.stringify({ format: 1, calls }),
  });
  const code = await editor.open('echo.py');
  await editor.command('foretrace.predictAndRun');
  await editor.quickInput.row('Entry 2').waitFor();
  expect(await interpreted(editor)).toEqual([]);

  await editor.quickInput.pick("echo('");
  await eventually(() => code.gutter()).toMatchObject({ 3: 'never-ran' });
  await code.lens('✗ Wrong').waitFor();
  await editor.tab('Report: echo(');
  await editor.command('foretrace.runs.focus');
  await editor.page.getByRole('treeitem', { name: /squirrel/ }).waitFor();
  expect(await (await code.hover('def')).innerText()).toContain('\\u202e$(squirrel) [evil]');
  expect(await interpreted(editor)).toEqual([]);

  await code.closeHover();
  await editor.command('workbench.action.closeSidebar');
  await editor.check('echo.py', 'echo', { call: `float('${HOSTILE}')` });
  await editor.notification('[evil]');
  expect(await interpreted(editor)).toEqual([]);
});
