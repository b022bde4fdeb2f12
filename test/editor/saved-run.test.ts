import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';
import { CALL, ONE_BRANCH_WRONG, TOTAL, TRACE_ONLY, WRONG_REPLY } from './support/programs';
import { eventually, test } from './support/test';

test('a run from elsewhere shows its report and its marks on its own source, and runs nothing', async ({
  editor,
}) => {
  const elsewhere = workspace({ 'far.py': TOTAL, 'reply.txt': WRONG_REPLY });
  const flags = ['--prediction', 'reply.txt', '--only', 'trace', '--out', 'run.ftrace'];
  await foretrace(['check', 'far.py', '--call', CALL.call, ...flags], { cwd: elsewhere });
  const run = JSON.parse(readFileSync(`${elsewhere}/run.ftrace`, 'utf8'));
  run.target.root = 'C:\\Users\\ada\\project';
  run.target.setup = `open(${JSON.stringify(editor.path('ran.txt'))}, "w")`;
  editor.addFiles({ 'run.ftrace': JSON.stringify(run) });

  await editor.open('run.ftrace');
  await editor.webview().getByText('First divergence at step 4').first().waitFor();
  await editor.webview().getByRole('button', { name: 'Show marks on the code' }).click();
  await eventually(() => editor.textEditor('far.py').gutter()).toEqual(ONE_BRANCH_WRONG);
  await editor.command('foretrace.rerun');
  await editor.notification('This workspace has no far.py');
  expect(existsSync(editor.path('ran.txt'))).toBe(false);
});

test('a damaged run says so', async ({ editor }) => {
  editor.addFiles({ 'cut.ftrace': '{"format":1,"id":"' });
  await editor.open('cut.ftrace');
  expect(await editor.webview().getByRole('alert').innerText()).toContain('cut.ftrace is damaged');
});

test('the diff shows where the traces part, and the run is saved to a file', async ({ editor }) => {
  await editor.useEndpoint((await chatServer(WRONG_REPLY)).baseUrl);
  await editor.settings({ ...TRACE_ONLY, 'diffEditor.useInlineViewWhenSpaceIsLimited': false });
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL);
  await editor.palette('Foretrace: Diff Predicted Against Actual');
  await editor.tab('Predicted by scripted ↔ Actual');
  expect(await editor.internalPaths()).toEqual([]);
  await eventually(() => editor.textEditor('actual for').text()).toContain('continue');
  expect(await editor.textEditor('predicted by').text()).not.toContain('continue');
  await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();

  await editor.command('foretrace.exportRun');
  await editor.quickInput.waitFor('Save the run');
  await editor.saveAs('mine.ftrace');
  expect((await foretrace(['show', editor.path('mine.ftrace')])).stdout).toContain('wrong branch');
});

test('the profile is exported for speedscope, under the name that was given', async ({
  editor,
}) => {
  await editor.settings({ 'foretrace.measure': ['profile'] });
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.open('sums.py');
  await editor.check('sums.py', 'total', { call: 'total(range(200000))' }, 'measure');
  await editor.command('foretrace.exportProfile');
  await editor.quickInput.pick('speedscope');
  await editor.saveAs('mine.speedscope.json');
  const profile = JSON.parse(readFileSync(editor.path('mine.speedscope.json'), 'utf8'));
  expect(profile.shared.frames).toContainEqual(expect.objectContaining({ name: 'total' }));
});

test('a trace opens as coloured text with its long loop folded', async ({ editor }) => {
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.open('sums.py');
  await editor.check('sums.py', 'total', { call: 'total([-1] * 500)' }, 'measure');
  await editor.command('foretrace.showTrace');
  const listing = editor.textEditor('total.ftrace-text');
  await eventually(() => listing.text()).toMatch(/▾ 496 more passes[^]*← returned 0/);
  const colourOf = (text: string) =>
    listing.element
      .locator('.view-line span span', { hasText: text })
      .first()
      .getAttribute('class');
  await eventually(
    async () => new Set(await Promise.all(['steps', 'continue', 'items'].map(colourOf))).size,
  ).toBe(3);
});
