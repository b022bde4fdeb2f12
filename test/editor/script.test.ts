import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import { TRACE_ONLY } from './support/programs';
import { eventually, test } from './support/test';

const GREET = `import sys

def shout(name):
    return name.upper()

greeting = sys.argv[1]
for name in input().split():
    print(greeting, shout(name))
`;

test('a script is given arguments and input, is judged on its output, and leads to its function', async ({
  editor,
}) => {
  const reply = { trace: [1, 3, 6, 7, 8, 4, 7, 8, 4, 7], stdout: 'Good day ANN\nGood day Bo\n' };
  await editor.useEndpoint((await chatServer(JSON.stringify(reply))).baseUrl);
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'greet.py': GREET });
  const code = await editor.open('greet.py');
  await code.lens('Predict & run script').click();
  await editor.quickInput.waitFor('Run greet.py with what?');
  await editor.quickInput.enter('"Good day"');
  await editor.textEditor('Untitled').lens('Run with this input').waitFor();
  await editor.page.keyboard.insertText('Ann Bo');
  await editor.page.keyboard.press('ControlOrMeta+Enter');
  await code.lens('✗ Wrong: output in its line 2').waitFor();
  await eventually(() => code.annotations()).toMatchObject({
    1: expect.stringMatching(/^greet.py .*Good day.* ended normally/),
    8: '2×',
  });

  await code.lens('Measure only').click();
  await editor.quickInput.waitFor('Which call of shout?');
  await editor.quickInput.enter('shout("a")');
  const error = await editor.notification('measure its first call of shout');
  await error.getByRole('button', { name: 'Through the script' }).click();
  const earlier = editor.quickInput.row('Input: Ann Bo');
  await earlier.hover();
  await earlier.getByLabel('Save in').click();
  await eventually(
    () => JSON.parse(readFileSync(editor.path('.foretrace/calls.json'), 'utf8')).calls,
  ).toEqual([{ file: 'greet.py', stdin: 'Ann Bo\n', script: true, args: ['Good day'] }]);
  await earlier.click();
  await eventually(() => code.annotations()).toMatchObject({
    3: expect.stringMatching(/^shout in greet.py .* returned 'ANN'/),
  });
});
