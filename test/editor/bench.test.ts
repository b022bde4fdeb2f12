import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import { eventually, test } from './support/test';

test('a benchmark asks before it spends, shows its report, and lays a case over the code', async ({
  editor,
}) => {
  const server = await chatServer('{"trace": [2, 3]}');
  const suite = { id: 'negative', file: 'benched.py', language: 'python', call: 'sign(-1)' };
  editor.addFiles({
    'benched.py': 'def sign(n):\n    if n > 0:\n        return 1\n    return 0\n',
    'benched.jsonl': JSON.stringify(suite),
  });
  const code = await editor.open('benched.py');
  await editor.settings({
    'foretrace.models': [{ provider: 'custom', model: 'scripted', baseUrl: server.baseUrl }],
  });
  await editor.evaluate((vscode, file) => {
    void vscode.commands.executeCommand('foretrace.benchmark', vscode.Uri.file(file));
  }, editor.path('benched.jsonl'));
  await editor.answerDialog('1 request', 'Ask');

  const page = editor.webview();
  await page.getByRole('button', { name: 'negative' }).click();
  await page.getByRole('button', { name: 'Show in the editor' }).click();
  await eventually(() => code.gutter()).toMatchObject({ 3: 'never-ran', 4: 'not-predicted' });
  expect(server.requests).toHaveLength(1);
  await editor.listedInRuns('Benchmark: benched.jsonl');
});
