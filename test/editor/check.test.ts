import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import {
  ALL_RIGHT,
  CALL,
  marked,
  ONE_BRANCH_WRONG,
  ONLY_MEASURED,
  RIGHT_REPLY,
  TOTAL,
  TRACE_ONLY,
  WRONG_REPLY,
} from './support/programs';
import { eventually, test } from './support/test';

test('the lens and a doctest lead to marks, hovers and a report, and nothing waits for the model', async ({
  editor,
}) => {
  let answer!: (reply: string) => void;
  const reply = new Promise<string>((resolve) => (answer = resolve));
  await editor.useEndpoint((await chatServer(() => reply)).baseUrl);
  await editor.settings({ 'foretrace.openReport': true });
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await code.lens('Predict & run').first().click();
  await editor.quickInput.pick('total([-1, 4])');

  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);
  await eventually(() => code.lenses()).toContainEqual(
    expect.stringMatching(/returned 8 · peak \d/),
  );
  const report = editor.webview().locator('body');
  await eventually(() => report.innerText()).toContain('Waiting for scripted');

  answer(WRONG_REPLY);
  await eventually(() => code.gutter()).toEqual(ONE_BRANCH_WRONG);
  await eventually(() => code.lenses()).toContain('✗ Wrong: trace at step 4, result · scripted');
  await eventually(() => report.innerText()).toContain('First divergence at step 4: wrong branch');
  await eventually(() => code.lenses()).not.toContainEqual(
    expect.stringMatching(/running|waiting/),
  );
  expect(await code.annotations()).toMatchObject({
    1: 'total([-1, 4]) returned 8',
    8: '◆ first divergence: wrong branch 2×',
    10: 'wrong: predicted 2×, ran 1×',
  });
  const hover = await (await code.hover('if')).innerText();
  expect(hover).toMatch(/x < 0 was -1 < 0/);
  expect(hover).toMatch(/Times run\s+2×\s+2×/);
  expect(await (await code.hover('def')).innerText()).toMatch(/✗ Result\s+returned 6\s+returned 8/);
  expect(readdirSync(editor.root)).toEqual(['sums.py']);
});

test('edits make marks stale and move them, and unsaved code is what runs again', async ({
  editor,
}) => {
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py', 6);
  await editor.check('sums.py', 'total', CALL, 'measure');
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);

  const { keyboard } = editor.page;
  await keyboard.press('Enter');
  await eventually(() => code.gutter()).toEqual(marked('stale ran', 7, 8, 9, 10, 11, 12, 16));
  await keyboard.press('ControlOrMeta+z');
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);

  await keyboard.press('End');
  await keyboard.insertText(' + 100');
  await eventually(() => code.gutter()).toEqual(marked('stale ran', 7, 8, 9, 10, 11, 15));
  await code.lens('Stale: run again').click();
  await eventually(() => code.annotations()).toMatchObject({ 1: 'total([-1, 4]) returned 108' });
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);
  expect(readFileSync(editor.path('sums.py'), 'utf8')).not.toContain('100');
});

test('a TypeScript call is marked in every file that it ran in, with or without icons', async ({
  editor,
}) => {
  await editor.settings(TRACE_ONLY);
  editor.addFiles({
    'package.json': '{}',
    'my area.ts':
      "import { square } from './square';\r\nexport function area(side: number) {\r\n  return square(side);\r\n}\r\n",
    'square.ts': 'export function square(n: number) {\n  return n * n;\n}\n',
  });
  const area = await editor.open('my area.ts', 3);
  await editor.page.keyboard.press('ControlOrMeta+;');
  await editor.page.keyboard.press('m');
  await editor.quickInput.enter('area(3)');
  await eventually(() => area.gutter()).toEqual({ 3: 'ran' });
  const square = await editor.open('square.ts');
  await eventually(() => square.gutter()).toEqual({ 2: 'ran' });

  await editor.settings({ 'foretrace.gutterIcons': false });
  await eventually(() => square.annotations()).toEqual({ 2: '·' });
  expect(await square.gutter()).toEqual({});
  await editor.palette('Foretrace: Clear Marks');
  await eventually(() => square.annotations()).toEqual({});
});

test('icons leave the gutter free while another debugger runs', async ({ editor }) => {
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL, 'measure');
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);
  await editor.evaluate((vscode, _, kept) => {
    const replies = new vscode.EventEmitter<object>();
    const handleMessage = ({ seq, command }: { seq?: number; command?: string }): void =>
      replies.fire({ type: 'response', request_seq: seq, command, success: true, body: {} });
    const adapter = { onDidSendMessage: replies.event, handleMessage, dispose: () => {} };
    kept.disposables.push(
      vscode.debug.registerDebugAdapterDescriptorFactory('idle', {
        createDebugAdapterDescriptor: () => new vscode.DebugAdapterInlineImplementation(adapter),
      }),
    );
    const launch = { type: 'idle', name: 'Idle', request: 'launch' };
    return vscode.debug.startDebugging(undefined, launch, { suppressDebugView: true });
  });
  await eventually(() => code.gutter()).toEqual({});
  await eventually(() => code.annotations()).toMatchObject({ 7: '· 3×' });
  await editor.evaluate((vscode) => vscode.debug.stopDebugging());
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);
});

test('Cancel hangs up on the model and keeps what was measured, in the history too', async ({
  editor,
}) => {
  const server = await chatServer(() => new Promise<string>(() => {}), RIGHT_REPLY);
  await editor.useEndpoint(server.baseUrl);
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  const running = editor.check('sums.py', 'total', { call: 'total([-2, 21])' });
  await eventually(() => server.requests.length).toBe(1);
  await (
    await editor.notification('total([-2, 21])')
  )
    .getByRole('button', { name: 'Cancel' })
    .click();
  await Promise.all([running, server.requests[0]!.closed]);
  await eventually(() => code.gutter()).toEqual(ONLY_MEASURED);

  await editor.check('sums.py', 'total', CALL);
  await eventually(() => code.gutter()).toEqual(ALL_RIGHT);
  await editor.command('foretrace.runs.focus');
  const cancelled = editor.page.getByRole('treeitem', { name: /total\(\[-2, 21\]\)/ });
  await cancelled.click();
  await eventually(() => code.annotations()).toMatchObject({ 1: 'total([-2, 21]) returned 42' });
  await cancelled.getByRole('button', { name: 'Delete' }).click();
  await cancelled.waitFor({ state: 'detached' });
  await eventually(() => code.gutter()).toEqual({});
  await editor.command('workbench.action.closeSidebar');
});

test("a second window shares the history, and its new profile gets Foretrace's own tour", async ({
  editor,
}) => {
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.inSecondWindow(async (second) => {
    await second.command('foretrace.openWalkthrough');
    const tour = second.page.locator('.gettingStartedSlideDetails');
    await tour.getByText('Predict and run a call').waitFor();
    await second.check('sums.py', 'total', { call: 'total([222])' });
  });
  await editor.check('sums.py', 'total', { call: 'total([111])' });
  await editor.command('foretrace.runs.focus');
  await editor.page.getByRole('treeitem', { name: /111/ }).waitFor();
  await editor.page.getByRole('treeitem', { name: /222/ }).click();
  await eventually(() => editor.textEditor('sums.py').annotations()).toMatchObject({
    1: 'total([222]) returned 444',
  });
  await editor.command('workbench.action.closeSidebar');
});

test('a file that does not import gets an error that names the cause', async ({ editor }) => {
  editor.addFiles({ 'needs.py': 'import no_such_module\ndef f():\n    return 1\n' });
  const code = await editor.open('needs.py');
  await editor.check('needs.py', 'f', { call: 'f()' });
  expect(await (await editor.notification('no_such_module')).innerText()).not.toContain('failed:');
  expect(await code.gutter()).toEqual({});
});

test('a mistake in the call is an error, and no model is asked about it', async ({ editor }) => {
  const server = await chatServer(RIGHT_REPLY);
  await editor.useEndpoint(server.baseUrl);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', { call: 'total(items)' });
  await editor.notification("the call raised NameError: name 'items' is not defined.");
  expect(server.requests).toEqual([]);
  expect(await code.annotations()).toEqual({});
});

test("another run's report starts at its top", async ({ editor }) => {
  await editor.settings({ ...TRACE_ONLY, 'foretrace.openReport': true });
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL);
  const report = editor.webview();
  const scrolled = () => report.locator('body').evaluate(() => window.scrollY);
  await report.locator('#source').evaluate((source) => source.scrollIntoView());
  await eventually(scrolled).toBeGreaterThan(0);
  await editor.check('sums.py', 'total', { call: 'total([5, 6])' });
  await editor.tab('Report: total([5, 6])');
  await report.getByRole('heading', { name: 'total([5, 6])' }).waitFor();
  expect(await scrolled()).toBe(0);
});

const LOGGER = `
  def note():
      with open("notes.txt", "a") as notes:
          notes.write("x")
`;

test('the first run says how code is run, and can run it exactly once', async ({ editor }) => {
  await editor.settings({ 'foretrace.confirmRuns': true, 'foretrace.runOnce': false });
  editor.addFiles({ 'notes.py': LOGGER });
  await editor.open('notes.py');
  const refused = editor.check('notes.py', 'note', { call: 'note()' });
  await editor.answerDialog('runs your code, with your permissions', 'Cancel');
  await refused;
  expect(existsSync(editor.path('notes.txt'))).toBe(false);

  const agreed = editor.check('notes.py', 'note', { call: 'note()' });
  await editor.answerDialog('runs your code, with your permissions', 'Run once, trace only');
  await agreed;
  expect(readFileSync(editor.path('notes.txt'), 'utf8')).toBe('x');
});

test('no code runs in Restricted Mode, and it does once the workspace is trusted', async ({
  editor,
}) => {
  editor.addFiles({ 'notes.py': LOGGER });
  await editor.settings({ 'security.workspace.trust.enabled': true, 'foretrace.runOnce': true });
  await editor.reload();
  // If the reload restores the terminal panel, that asks for trust in a dialog of its own.
  const dialog = editor.page.locator('.monaco-dialog-box');
  await editor.page.addLocatorHandler(dialog, () => dialog.press('Escape'));
  try {
    await editor.statusItem('Restricted Mode');
    const code = await editor.open('notes.py');
    await code.lens('Predict & run').click();
    await editor.notification('until you trust this workspace');
    await editor.check('notes.py', 'note', { call: 'note()' });
    expect(existsSync(editor.path('notes.txt'))).toBe(false);
  } finally {
    await editor.command('workbench.trust.manage');
    await editor.page
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await editor.page.removeLocatorHandler(dialog);
    await eventually(() => editor.evaluate((vscode) => vscode.workspace.isTrusted)).toBe(true);
  }
  await editor.check('notes.py', 'note', { call: 'note()' });
  expect(readFileSync(editor.path('notes.txt'), 'utf8')).toBe('x');
});
