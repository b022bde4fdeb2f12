import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import type { Editor } from './support/editor';
import { eventually, test } from './support/test';

const example = (name: string) =>
  readFileSync(path.join(__dirname, '../../examples/review', name), 'utf8');
const QUICK = { 'foretrace.review.searchInputs': 0, 'foretrace.review.findTests': false };

const notesIn = async (editor: Editor, side: 'original' | 'modified') => {
  const code = editor.textEditor('');
  Object.assign(code, { element: editor.page.locator(`.editor.${side} > .monaco-editor:visible`) });
  return Object.values(await code.annotations()).join('\n');
};
const rowsIn = (editor: Editor) =>
  editor.page.getByRole('tree', { name: 'Review' }).getByRole('treeitem');
const listIn = async (editor: Editor) =>
  (await rowsIn(editor).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim()).join('\n');
const cardIn = (editor: Editor) => editor.page.locator('.review-widget:visible');

test('suggestions are shown before they run, and the best is applied as one edit', async ({
  editor,
}) => {
  const [old, next] = [example('primes.py'), example('primes_fast.py')];
  const server = await chatServer(
    '```python\ndef count_primes(limit):\n    return limit // 2\n```',
    `\`\`\`python\n${next}\`\`\`\n{"speedup": 900, "memoryRatio": 1, "sameBehaviour": true}`,
  );
  editor.addFiles({ 'primes.py': old });
  await editor.settings({ ...QUICK, 'foretrace.review.candidates': 2 });
  await editor.useEndpoint(server.baseUrl);
  await editor.open('primes.py', 8);
  await editor.palette('Suggest an Optimization');
  await editor.quickInput.waitFor('Which call of count_primes?');
  await editor.quickInput.enter('count_primes(50000)');

  await editor.answerDialog('Send the code under review?', 'Send');
  const offer = await editor.notification('It has not run');
  await editor.tab('primes.py ↔ version 1');
  expect(server.requests[0].prompt).toMatch(/Where the time went:\n- primes\.py:\d+ /);
  await offer.getByRole('button', { name: 'Run all unseen' }).click();
  await editor.tab('primes.py: Faster');
  expect(server.requests[1].prompt).toMatch(/limit \/\/ 2[^]*It differs on:\n```\ncount_primes\(/);
  await eventually(() => listIn(editor)).toMatch(
    /^Version 1 ?Behaviour changed.*\nVersion 2, the best ?Faster/,
  );
  await eventually(() => notesIn(editor, 'modified')).toMatch(
    /▲ Faster: [\d.]+× [^]* the memory[^]*^\d+%$/m,
  );
  await eventually(() => notesIn(editor, 'original')).toMatch(
    /no difference found in \d+ distinct valid inputs[^]*^\d+%$/m,
  );

  await cardIn(editor)
    .getByText(/scripted: claimed 900×, measured [\d.]+× \(/)
    .waitFor();
  await (await editor.notification('is the best')).getByRole('button', { name: 'Apply' }).click();
  const text = () =>
    editor.evaluate((vscode) => {
      const { document } = vscode.window.activeTextEditor ?? {};
      return document?.uri.scheme === 'file' && document.getText();
    });
  await eventually(text).toBe(next);
  expect(readFileSync(editor.path('primes.py'), 'utf8')).toBe(old);
  await editor.command('undo');
  await eventually(text).toBe(old);
  await editor.listedInRuns('Review: count_primes');
});

test('a change in two files is reviewed with no call, and the fault in the second is shown', async ({
  editor,
}) => {
  const first = (body: string) =>
    `def double(n):\n    """\n    >>> double(2)\n    4\n    """\n    return ${body}\n`;
  const second = (body: string) =>
    `/** @example top([40, 95], 1) */\nexport function top(xs: number[], k: number) {\n  return ${body}.slice(0, k);\n}\n`;
  editor.addFiles({ 'a.py': first('n + n'), 'top.ts': second('[...xs].sort((a, b) => b - a)') });
  for (const args of [
    'init -q',
    'add .',
    '-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first',
  ])
    execFileSync('git', args.split(' '), { cwd: editor.root });
  editor.addFiles({
    'a.py': `${first('2 * n')}\n\ndef unused():\n    pass\n`,
    'top.ts': second('xs'),
  });
  const server = await chatServer('{"speedup": 3, "sameBehaviour": true}');
  await editor.settings({ ...QUICK, 'foretrace.measure': [] });
  await editor.useEndpoint(server.baseUrl);
  await editor.open('a.py');
  await editor.palette('Review All Changes');
  await editor.quickInput.pick('This branch');
  await editor.answerDialog('Send the code under review?', 'Send');

  await editor.tab('top: Behaviour changed');
  await eventually(() => listIn(editor)).toMatch(
    /^a\.py\ndouble ?Speed not measured.*\nunused ?Not reviewed: It is new.*\ntop\.ts\ntop ?Behaviour changed$/,
  );
  await eventually(() => cardIn(editor).innerText()).toMatch(
    /top\(\[[^]*result: original \[.*, new \[[^]*scripted: claimed 3× and the same behaviour/,
  );
  await eventually(() => notesIn(editor, 'original')).toMatch(/^original\ntop\(/m);
  await cardIn(editor).getByText('Accept the difference').click();
  await editor.quickInput.pick('On every input');
  await editor.tab('top: Speed not measured');
  await cardIn(editor).getByText('Keep it accepted').click();
  await editor.tab('accepted');

  await rowsIn(editor).filter({ hasText: 'unused' }).click();
  await cardIn(editor).getByText('measure it with Measure Only').waitFor();
  await editor.open('top.ts');
  await editor.palette('Review Changes Against Git');
  await editor.quickInput.pick('HEAD');
  await editor.tab('top.ts: HEAD ↔ working copy');
  await editor.quickInput.waitFor('Which call of top?');
  await editor.command('workbench.action.closeQuickOpen');
  await editor.command('foretrace.showAllChanges');
  await editor.tab('Changes since');
  await editor.command('workbench.action.closeSidebar');
});

test('the clipboard and a selected draft each take the place of their function', async ({
  editor,
}) => {
  editor.addFiles({ 'a.py': 'def f(n):\n    return n\n\n\ndef quick(n):\n    return 7\n' });
  await editor.settings(QUICK);
  const selecting = (range: [number, number, number, number]) =>
    editor.evaluate(
      (vscode, own) =>
        void (vscode.window.activeTextEditor!.selection = new vscode.Selection(...own)),
      range,
    );
  const paste = async (text: string) => {
    await editor.evaluate((vscode, own) => vscode.env.clipboard.writeText(own), text);
    await editor.command('foretrace.reviewClipboard');
  };
  await editor.open('a.py');
  await paste('Use a set, and it will be faster.');
  await editor.notification('does not parse');
  // Only the function's name is selected.
  await selecting([0, 4, 0, 5]);
  await paste('```python\ndef f(n):\n    return 5\nprint(f(1))\n```');
  await editor.notification('Left out, as an example of use: print(f(1))');
  await editor.quickInput.waitFor('Find the calls for me');
  await editor.quickInput.enter('ff(0)');
  await editor.notification('nothing named ff');
  await editor.quickInput.waitFor('ff(0)');
  await editor.quickInput.enter('f(0)');
  await eventually(() => notesIn(editor, 'modified')).toMatch(/f\(0\): 5/);

  await editor.open('a.py');
  await selecting([4, 4, 4, 9]);
  await editor.command('foretrace.reviewSelection');
  await editor.quickInput.waitFor('Which function does the selection replace?');
  await editor.quickInput.enter();
  await editor.quickInput.waitFor('Which call of f?');
  expect(
    await editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.getText()),
  ).toMatch(/^def f\(n\):\n {4}return 7\s*$/);
  await eventually(() => editor.quickInput.labels()).toContain('ff(0)');
  expect((await editor.quickInput.labels()).slice(0, 2)).toEqual(['Find the calls for me', 'f(0)']);

  await editor.command('workbench.action.closeQuickOpen');
  await editor.page.getByRole('button', { name: 'Run the Review' }).click();
  await editor.quickInput.pick(/^f\(0\)/);
  await eventually(() => notesIn(editor, 'modified')).toMatch(/f\(0\): 7/);
  await editor.command('foretrace.runs.focus');
  await eventually(() => editor.selectedInRuns()).toMatch(/^Review: f.*Behaviour changed/);
  await editor.palette("Show the Review's Report");
  await editor.webview().getByRole('button', { name: 'Show diff' }).waitFor();
  await editor.tab('Review: f');
  expect(await editor.internalPaths()).toEqual([]);
  await editor.command('workbench.action.closeSidebar');
});

test('two files are reviewed at several sizes, and the saved review shows its diff again', async ({
  editor,
}) => {
  const text = (body: string) =>
    `${'# filler\n'.repeat(80)}def f(n):\n    return ${body}\ndef g(n):\n    return f(n)\n${'# filler\n'.repeat(80)}`;
  editor.addFiles({ 'a.py': text('[0] * n'), 'b b.py': text('[0 for _ in range(n)]') });
  await editor.settings({ ...QUICK, 'foretrace.measure': ['memory'] });
  await editor.evaluate(
    (vscode, files) => {
      const uris = files.map((file) => vscode.Uri.file(file));
      void vscode.commands.executeCommand('foretrace.reviewFiles', uris[1], uris);
    },
    ['a.py', 'b b.py'].map((name) => editor.path(name)),
  );
  await editor.quickInput.pick('a.py');
  await editor.quickInput.waitFor('Which call of f?');
  await editor.command('workbench.action.closeQuickOpen');

  // The cursor is in another function than the one that changed.
  await editor.open('a.py', 84);
  await editor.palette('Review at Several Sizes');
  await editor.quickInput.waitFor('Which call of g?');
  await editor.quickInput.enter('g(1000)');
  await editor.quickInput.waitFor('A variable and its values');
  await editor.quickInput.enter('n=5000,50000');
  await editor.quickInput.waitFor('A call whose work grows with n');
  await editor.quickInput.enter();
  await editor.notification('in 2 distinct valid inputs');
  await editor.command('foretrace.saveReview');
  await editor.saveAs('kept.ftreview');

  await editor.open('kept.ftreview');
  await editor.webview().getByText('Memory fits best as n in both versions').waitFor();
  await editor.webview().locator('.chart').getByText('50,000').waitFor();
  await editor.webview().getByRole('button', { name: 'Show diff' }).click();
  await eventually(() => notesIn(editor, 'modified')).toContain('Speed not measured');
  await eventually(() => notesIn(editor, 'original')).toContain('in 2 distinct valid inputs');
});
