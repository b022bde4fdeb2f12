import { expect } from 'vitest';
import { FIND, SEARCH } from '../predict/sample-run';
import type { Editor } from './support/editor';
import { eventually, test } from './support/test';

const clipboard = (editor: Editor) => editor.evaluate((vscode) => vscode.env.clipboard.readText());
const copy = (editor: Editor, text: string) =>
  editor.evaluate((vscode, text) => vscode.env.clipboard.writeText(text), text);

test('a prompt is copied, and the reply from any chat window is scored', async ({ editor }) => {
  await editor.settings({ 'foretrace.measure': ['trace'] });
  editor.addFiles({ 'search.py': SEARCH });
  const code = await editor.open('search.py');
  await editor.check('search.py', 'find', FIND, 'measure');

  await editor.palette('Foretrace: Copy Prompt');
  const copied = await editor.notification('Copied the prompt for find([1, 3], 3)');
  expect(await clipboard(editor)).toMatch(/3\| +if item == wanted:[^]*find\(\[1, 3\], 3\)/);

  await copied.getByRole('button', { name: 'Paste reply' }).click();
  await editor.notification('This is the prompt, not the reply');

  await copy(editor, 'Here it is:\n```json\n{"trace": [2, 3, 2, 3, 2, 5]}\n```');
  await editor.palette('Foretrace: Paste Reply');
  await editor.quickInput.waitFor('Which model wrote it?');
  await editor.quickInput.enter('my chat');
  await eventually(() => code.gutter()).toMatchObject({ 4: 'not-predicted', 5: 'never-ran' });
  await eventually(() => code.lenses()).toContainEqual(
    expect.stringMatching(/^✗ Wrong: trace.*my chat/),
  );

  await editor.check('search.py', 'find', { call: 'find([], 3)' }, 'measure');
  await editor.command('foretrace.pasteReply');
  await editor.answerDialog('against a different run?', 'Cancel');
});

test('with the chat window chosen, a run copies its prompt and waits for the reply', async ({
  editor,
}) => {
  await editor.settings({ 'foretrace.measure': ['trace'], 'foretrace.models': undefined });
  editor.addFiles({ 'search.py': SEARCH });
  const code = await editor.open('search.py');
  await editor.palette('Foretrace: Choose Model');
  await editor.quickInput.pick('chat window');
  await editor.statusItem('chat window');
  await editor.check('search.py', 'find', FIND);
  expect(await clipboard(editor)).toContain('find([1, 3], 3)');

  await copy(editor, '{"trace": [2, 3, 2, 3, 2, 5]}');
  const paste = await editor.statusItem('Paste reply');
  await paste.click();
  await eventually(() => code.lenses()).toContainEqual(
    expect.stringMatching(/^✗ Wrong: trace.*chat window/),
  );
  await paste.waitFor({ state: 'hidden' });
});
