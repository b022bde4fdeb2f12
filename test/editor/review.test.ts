import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import type { Editor } from './support/editor';
import { eventually, test } from './support/test';

const example = (name: string) =>
  readFileSync(path.join(__dirname, '../../examples/review', name), 'utf8');
const QUICK = { 'foretrace.review.searchInputs': 100, 'foretrace.review.findTests': false };

const notesIn = async (editor: Editor, side: 'original' | 'modified') => {
  const code = editor.textEditor('');
  Object.assign(code, { element: editor.page.locator(`.editor.${side} > .monaco-editor:visible`) });
  return Object.values(await code.annotations()).join('\n');
};

test('a suggestion is shown before it runs, then reviewed, and applied as one edit', async ({
  editor,
}) => {
  const [old, next] = [example('primes.py'), example('primes_fast.py')];
  const server = await chatServer(
    `\`\`\`python\n${next}\`\`\`\n{"speedup": 900, "memoryRatio": 1, "sameBehaviour": true}`,
  );
  editor.addFiles({ 'primes.py': old });
  await editor.settings(QUICK);
  await editor.useEndpoint(server.baseUrl);
  await editor.open('primes.py', 8);
  await editor.palette('Suggest an Optimization');
  await editor.quickInput.waitFor('Which call of count_primes?');
  await editor.quickInput.enter('count_primes(50000)');

  await editor.answerDialog('Send the code under review?', 'Send');
  const offer = await editor.notification('It has not run');
  await editor.tab('primes.py ↔ suggestion');
  expect(server.requests[0].prompt).toMatch(/Where the time went:\n- primes\.py:\d+ /);
  await offer.getByRole('button', { name: 'Run review' }).click();
  await editor.tab('primes.py: Faster');
  await eventually(() => notesIn(editor, 'modified')).toMatch(
    /▲ Faster: [\d.]+× [^]* the memory[^]*^\d+%$/m,
  );
  await eventually(() => notesIn(editor, 'original')).toMatch(
    /no difference found in \d+ distinct valid inputs[^]*^\d+%$/m,
  );

  await (await editor.notification('Faster')).getByRole('button', { name: 'Open report' }).click();
  await editor
    .webview()
    .getByText(/scripted: claimed 900×, measured [\d.]+× \(/)
    .first()
    .waitFor();
  await editor.webview().getByRole('button', { name: 'Apply' }).click();
  const text = () =>
    editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.getText());
  await eventually(text).toBe(next);
  expect(readFileSync(editor.path('primes.py'), 'utf8')).toBe(old);
  await editor.command('undo');
  await eventually(text).toBe(old);
  await editor.listedInRuns('Review: count_primes');
});

test('a change against git that is fast but wrong shows its input on both sides', async ({
  editor,
}) => {
  editor.addFiles({ 'top.ts': example('top.ts') });
  for (const args of [
    'init -q',
    'add .',
    '-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first',
  ])
    execFileSync('git', args.split(' '), { cwd: editor.root });
  editor.addFiles({ 'top.ts': example('top_fast.ts') });
  await editor.settings(QUICK);
  await editor.open('top.ts');
  await editor.palette('Review Changes Against Git');
  await editor.quickInput.pick('HEAD');
  await editor.quickInput.pick('top([40, 95, 70, 10], 2)');
  await editor.tab('top.ts: Behaviour changed');
  await eventually(() => notesIn(editor, 'modified')).toMatch(
    /✗ Behaviour changed\ntop\(.*-Infinity\]/,
  );
  await eventually(() => notesIn(editor, 'original')).toMatch(
    /^original\ntop\(\[(\d+), \1\], 2\): \[\1, \1\]/,
  );
});

test('the clipboard and a selected draft each take the place of their function', async ({
  editor,
}) => {
  editor.addFiles({ 'a.py': 'def f(n):\n    return n\n\n\ndef quick(n):\n    return 7\n' });
  await editor.settings(QUICK);
  const reviewed = async (said: RegExp) => {
    await editor.quickInput.waitFor('Which call of f?');
    await editor.quickInput.enter('f(0)');
    await eventually(() => notesIn(editor, 'modified')).toMatch(said);
  };
  await editor.open('a.py');
  await editor.evaluate((vscode) =>
    vscode.env.clipboard.writeText('```python\ndef f(n):\n    return 5\n```'),
  );
  await editor.command('foretrace.reviewClipboard');
  await reviewed(/f\(0\): 5/);

  await editor.open('a.py');
  await editor.evaluate(
    (vscode) => void (vscode.window.activeTextEditor!.selection = new vscode.Selection(4, 0, 6, 0)),
  );
  await editor.command('foretrace.reviewSelection');
  await editor.quickInput.waitFor('Which function does the selection replace?');
  await editor.quickInput.enter();
  await reviewed(/f\(0\): 7/);
});

test('two files are reviewed at several sizes, and the saved review shows its diff again', async ({
  editor,
}) => {
  const text = (body: string) =>
    `${'# filler\n'.repeat(80)}def f(n):\n    return ${body}\n${'# filler\n'.repeat(80)}`;
  editor.addFiles({ 'a.py': text('[0] * n'), 'b b.py': text('[0 for _ in range(n)]') });
  await editor.settings({
    ...QUICK,
    'foretrace.review.searchInputs': 0,
    'foretrace.measure': ['memory'],
  });
  await editor.evaluate(
    (vscode, files) => {
      const uris = files.map((file) => vscode.Uri.file(file));
      void vscode.commands.executeCommand('foretrace.reviewFiles', uris[1], uris);
    },
    ['a.py', 'b b.py'].map((name) => editor.path(name)),
  );
  await editor.quickInput.pick('a.py');
  await editor.quickInput.waitFor('Which call of f?');
  await editor.quickInput.enter('f(1000)');
  await editor.tab('a.py: Speed not measured');

  await editor.palette('Review at Several Sizes');
  await editor.quickInput.waitFor('A variable and its values');
  await editor.quickInput.enter('n=5000,50000');
  await editor.quickInput.waitFor('A call whose work grows with n');
  await editor.quickInput.enter();
  await editor.notification('in 2 distinct valid inputs');
  await editor.command('foretrace.saveReview');
  await editor.saveAs('kept.ftreview');

  // Another change makes it an earlier review.
  await editor.open('a.py');
  await editor.evaluate((vscode) => vscode.env.clipboard.writeText('def f(n):\n    return 5'));
  await editor.command('foretrace.reviewClipboard');
  await editor.quickInput.waitFor('Which call of f?');
  await editor.command('workbench.action.closeQuickOpen');
  await editor.open('kept.ftreview');
  await editor.webview().getByText('Memory fits best as n in both versions').waitFor();
  await editor.webview().locator('.chart').getByText('50,000').waitFor();
  await editor.webview().getByRole('button', { name: 'Show diff' }).click();
  await eventually(() => notesIn(editor, 'modified')).toContain('Speed not measured');
  await eventually(() => notesIn(editor, 'original')).toContain('in 2 distinct valid inputs');
});
