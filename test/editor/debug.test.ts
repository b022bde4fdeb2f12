import { existsSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import type { SourceBreakpoint } from 'vscode';
import { compileForDebugging, gdbPath } from '../../scripts/tools/gdb';
import { COLLATZ } from '../debug/collatz';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { DIGITS, driftingReply } from '../support/digits';
import type { Editor } from './support/editor';
import { CALL, TOTAL, TRACE_ONLY, WRONG_REPLY } from './support/programs';
import { eventually, test } from './support/test';
import type { TextEditor } from './support/text-editor';

const rowsOf = async (editor: Editor, view: string) =>
  (await editor.page.locator(`${view} .monaco-list-row`).allInnerTexts()).map((row) =>
    row.replace(/\s+/g, ' ').trim(),
  );
const variables = (editor: Editor) => rowsOf(editor, '.debug-variables');

/** The words beside the Call Stack view's title. */
const counter = (editor: Editor) =>
  editor.page.locator('.call-stack-state-message .label').textContent();

async function clickGutter(code: TextEditor, line: number): Promise<void> {
  const number = code.element.locator('.line-numbers', { hasText: new RegExp(`^${line}$`) });
  const row = (await number.boundingBox())!;
  const margin = (await code.element.locator('.glyph-margin').boundingBox())!;
  await code.element.page().mouse.click(margin.x + 8, row.y + row.height / 2);
}

const breakpointLines = (editor: Editor) =>
  editor.evaluate(({ debug }) =>
    debug.breakpoints.map((one) => (one as SourceBreakpoint).location.range.start.line + 1),
  );

/** The paused session's top frame, as `name:line`. */
const pausedAt = (editor: Editor) =>
  editor.evaluate(async ({ debug }) => {
    const item = debug.activeStackItem;
    if (!item || !('frameId' in item)) return undefined;
    const args = { threadId: item.threadId };
    const stack = await item.session.customRequest('stackTrace', args).then(undefined, () => {});
    return stack && `${stack.stackFrames[0].name}:${stack.stackFrames[0].line}`;
  });

const toolbar = (editor: Editor, name: string) =>
  editor.page.locator('.debug-toolbar').getByRole('button', { name }).click();

test('Debug first divergence lands there, and the views follow each step and jump', async ({
  editor,
}) => {
  await editor.useEndpoint((await chatServer(WRONG_REPLY)).baseUrl);
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': `${TOTAL}  LIMIT = 5\n` });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL);
  await editor.command('workbench.view.debug');
  await code.lens('Debug first divergence').click();

  await eventually(() => variables(editor)).toContain('x = -1');
  const toggle = (scope: string) =>
    editor.page.locator('.debug-variables').getByText(scope, { exact: true }).click();
  await toggle('Run');
  await toggle('Model');
  await eventually(() => variables(editor)).toContain('expected = line 10: n += double(x)');
  // The view has room for few rows.
  await toggle('Model');
  await eventually(() => pausedAt(editor)).toBe('total:9');
  await eventually(async () => (await code.annotations())[10]).toContain('predicted instead');

  await toolbar(editor, 'Step Back');
  await eventually(() => pausedAt(editor)).toBe('total:8');
  await eventually(async () => (await code.annotations())[10]).toContain('predicted next');
  await toolbar(editor, 'Step Back');
  await eventually(() => variables(editor)).toContain('step = 2 of 10');
  expect(await variables(editor)).toContain('n = 0');
  expect(await variables(editor)).not.toContain('x = -1');

  await toolbar(editor, 'Next Divergence');
  await eventually(() => counter(editor)).toBe('Divergence at step 4 of 10');

  // The view closes its input if the last jump makes it draw again.
  await eventually(async () => {
    await editor.command('workbench.debug.viewlet.action.removeAllWatchExpressions');
    await editor.command('workbench.debug.viewlet.action.addWatchExpression');
    const input = editor.page.locator('.debug-watch input');
    await input.fill('len(items) * LIMIT + x - items[0]', { timeout: 3000 });
    await input.press('Enter', { timeout: 3000 });
    return true;
  }).toBe(true);
  await eventually(() => rowsOf(editor, '.debug-watch')).toEqual([expect.stringMatching(/= 10$/)]);
  await clickGutter(code, 10);
  await eventually(() => breakpointLines(editor)).toEqual([10]);
  await editor.page.locator('.cgmr.codicon-debug-breakpoint').waitFor();
  await toolbar(editor, 'Continue');
  await eventually(() => counter(editor)).toBe('Step 7 of 10');
  await eventually(() => rowsOf(editor, '.debug-watch')).toEqual([expect.stringMatching(/= 15$/)]);
  await editor.command('workbench.debug.viewlet.action.removeAllWatchExpressions');
  await clickGutter(code, 10);
  await eventually(() => breakpointLines(editor)).toEqual([]);

  await editor.open('sums.py', 11);
  await editor.command('debug.jumpToCursor');
  await eventually(() => counter(editor)).toBe('Step 10 of 10');
  await eventually(() => variables(editor)).toContain('step = 10 of 10');
  await editor.command('foretrace.previousDivergence');
  await eventually(() => counter(editor)).toBe('Divergence at step 4 of 10');
  await toolbar(editor, 'Continue');
  await eventually(() => variables(editor)).toContain('result = The call returned 8');
  await toolbar(editor, 'Restart');
  await eventually(() => counter(editor)).toBe('Divergence at step 4 of 10');
  await toolbar(editor, 'Reverse');
  await eventually(() => counter(editor)).toBe('Step 1 of 10');
  await editor.command('foretrace.nextDivergence');
  await eventually(() => variables(editor)).toContain('step = 4 of 10');

  await editor.command('foretrace.debugRun');
  await eventually(() => counter(editor)).toBe('Step 1 of 10');
  // The toolbar's buttons move as one session takes another's place.
  await editor.command('workbench.action.debug.stop');
  await eventually(async () => Object.values(await code.annotations()).join()).not.toContain('◌');

  // With no session the icons are back, until the user adds a breakpoint in another way.
  await eventually(() => code.gutter()).toMatchObject({ 7: 'agrees' });
  await editor.open('sums.py', 8);
  await editor.page.keyboard.press('F9');
  await eventually(() => code.gutter()).toEqual({});
  await clickGutter(code, 7);
  await eventually(async () => (await breakpointLines(editor)).sort()).toEqual([7, 8]);
});

test('a wrong checkpoint opens the debugger at that visit, from the hover and the report', async ({
  editor,
}) => {
  await editor.useEndpoint((await chatServer(driftingReply())).baseUrl);
  await editor.settings({ 'foretrace.measure': ['trace', 'time'], 'foretrace.maxSteps': 20_000 });
  editor.addFiles({ 'digits.py': DIGITS.py });
  await editor.command('workbench.view.debug');
  const code = await editor.open('digits.py');
  await editor.check('digits.py', 'tally', { call: DIGITS.call });
  await eventually(() => code.gutter()).toMatchObject({ 3: 'agrees', 5: 'close', 7: 'miscounted' });
  expect((await code.annotations())[1]).toContain('wrong and sure');

  await (await code.hover('range')).getByText('Debug visit 10,000').click();
  await eventually(() => variables(editor)).toContain(`total = ${DIGITS.totalAt(10_000)}`);
  expect(await variables(editor)).toContain('i = 9998');
  await eventually(() => pausedAt(editor)).toBe('tally:3');
  await editor.command('foretrace.nextWrongCheckpoint');
  await eventually(() => counter(editor)).toBe('Checkpoint at the last visit');
  await editor.command('foretrace.debugCheckpoint');
  await eventually(() => variables(editor)).toContain('i = 9998');

  await editor.command('foretrace.showReport');
  await editor.webview().getByLabel('Debug total at the last visit').click();
  await eventually(() => variables(editor)).toContain(`total = ${DIGITS.totalAt(30_001)}`);
  expect(await variables(editor)).toContain('i = 29999');
});

test('F5 with no launch.json asks for a call, and steps through it', async ({ editor }) => {
  editor.addFiles({ 'sums.py': TOTAL });
  await editor.command('workbench.view.debug');
  const code = await editor.open('sums.py', 6);
  await editor.page.keyboard.press('F5');
  await editor.quickInput.pick('total([-1, 4])');
  await eventually(() => variables(editor)).toContain('items = [-1, 4]');
  await editor.command('workbench.action.debug.stepOver');
  await eventually(() => pausedAt(editor)).toBe('total:7');
  await code.element.locator('.view-line', { hasText: 'for' }).getByText('items').hover();
  await editor.page.locator('.debug-hover-widget', { hasText: '[-1, 4]' }).waitFor();
  expect(existsSync(editor.path('../.vscode'))).toBe(false);
});

test('a saved run whose file is gone steps through its own copy, and runs nothing', async ({
  editor,
}) => {
  editor.addFiles({ 'sums.py': TOTAL });
  const [file, saved] = [editor.path('sums.py'), editor.path('saved.ftrace')];
  await foretrace(['run', file, '--call', CALL.call, '--only', 'trace', '--out', saved]);
  rmSync(file);
  await editor.command('workbench.view.debug');
  await editor.evaluate(
    (vscode, saved) => vscode.commands.executeCommand('foretrace.debugRun', vscode.Uri.file(saved)),
    saved,
  );
  await eventually(() => variables(editor)).toContainEqual(expect.stringMatching(/^not recorded/));
  await editor.evaluate(({ debug, window, Location, Position, SourceBreakpoint }) => {
    const { uri } = window.activeTextEditor!.document;
    debug.addBreakpoints([new SourceBreakpoint(new Location(uri, new Position(14, 0)))]);
  });
  await editor.page.locator('.cgmr.codicon-debug-breakpoint').waitFor();
  await toolbar(editor, 'Continue');
  await eventually(() => pausedAt(editor)).toBe('double:15');
});

test('Predict from here steps a C++ session, sends only the values ticked, and leaves it paused', async ({
  editor,
}) => {
  const server = await chatServer('{"trace": [8, 10, 11, 12, 16, 8, 10, 13, 14, 16, 8, 18, 19]}');
  await editor.useEndpoint(server.baseUrl);
  editor.addFiles({ 'collatz.cpp': COLLATZ.replace('hunter2', 'hun" "ter2') });
  const code = await editor.open('collatz.cpp');
  const file = editor.path('collatz.cpp');
  await editor.evaluate(
    async (vscode, { gdb, file, program }, kept) => {
      const { debug, Location, Position, SourceBreakpoint, Uri } = vscode;
      const adapter = new vscode.DebugAdapterExecutable(gdb, ['-q', '-nx', '-i', 'dap']);
      const factory = { createDebugAdapterDescriptor: () => adapter };
      kept.disposables.push(debug.registerDebugAdapterDescriptorFactory('gdb-dap', factory));
      debug.addBreakpoints([
        new SourceBreakpoint(new Location(Uri.file(file), new Position(7, 0))),
      ]);
      await debug.startDebugging(undefined, {
        type: 'gdb-dap',
        request: 'launch',
        name: 'gdb',
        program,
      });
    },
    { gdb: gdbPath(), file, program: compileForDebugging(file) },
  );
  await eventually(() => pausedAt(editor)).toBe('collatz:8');
  await editor.evaluate(({ debug }) => debug.removeBreakpoints(debug.breakpoints));

  await editor.palette('Foretrace: Predict From Here');
  await editor.quickInput.waitFor('will move forward to the end of collatz');
  await editor.quickInput.pick('range');
  await editor.quickInput.widget.getByRole('button', { name: 'OK' }).click();

  await eventually(() => code.annotations()).toMatchObject({
    10: expect.stringContaining('first divergence: wrong branch'),
    14: expect.stringContaining('never ran'),
  });
  const { prompt } = server.requests[0]!;
  expect(prompt).toMatch(/paused before line 8[^]*n = 4[^]*seen = \[7, 8, 9\]/);
  expect(prompt).toContain("the debugger's own stops");
  expect(prompt).not.toMatch(/range = |hunter2/);
  await eventually(() => pausedAt(editor)).toBe('collatz:18');
  await editor.command('foretrace.showReport');
  await eventually(() => editor.webview().locator('body').innerText()).toMatch(
    /Memory[^]*not measured/i,
  );
});

const AWAITING = `
  const { setTimeout: wait } = require('timers/promises');
  const LIMIT = 3;
  async function f(n) {
    let total = n;
    await wait(1);
    if (total < LIMIT) {
      total += 1;
    }
    return total;
  }
  function g(o) {
    if (!o) throw new Error('none');
    return o;
  }
  setTimeout(() => f(1).then(() => g(null)));
  for (let i = 0; i < 2; i++) {
    wait(i);
  }
`;

test('Predict from here follows Node across await, keeps its session, and refuses saved edits', async ({
  editor,
}) => {
  const server = await chatServer('{"trace": [4, 5, 6, 9]}');
  await editor.useEndpoint(server.baseUrl);
  editor.addFiles({ 'a.js': AWAITING });
  const code = await editor.open('a.js');
  await editor.evaluate(async ({ debug, Location, Position, SourceBreakpoint, Uri }, program) => {
    const at = (line: number) => new Location(Uri.file(program), new Position(line - 1, 0));
    debug.addBreakpoints([4, 12, 16].map((line) => new SourceBreakpoint(at(line))));
    await debug.startDebugging(undefined, { type: 'node', request: 'launch', name: 'a', program });
  }, editor.path('a.js'));
  const predict = async (sent: string[]) => {
    await editor.command('foretrace.predictFromHere');
    await eventually(() => editor.quickInput.labels()).toEqual(sent);
    await editor.quickInput.widget.getByRole('button', { name: 'OK' }).click();
    await editor.notification('Show report');
    await editor.command('notifications.clearAll');
  };

  await eventually(() => pausedAt(editor)).toBe('<anonymous>:16');
  await predict(['i', 'LIMIT']);
  await eventually(() => pausedAt(editor)).toBe('<anonymous>:18');

  await toolbar(editor, 'Continue');
  await eventually(() => pausedAt(editor)).toMatch(/f:4$/);
  await predict(['n', 'total', 'LIMIT']);
  await eventually(() => code.annotations()).toMatchObject({ 6: expect.stringMatching(/◆/) });
  await eventually(() => pausedAt(editor)).toMatch(/f:9$/);

  await toolbar(editor, 'Continue');
  await eventually(() => pausedAt(editor)).toMatch(/g:12$/);
  await predict(['o', 'LIMIT']);
  await eventually(() => pausedAt(editor)).toMatch(/g:12$/);

  await editor.evaluate(async ({ window, Position }) => {
    const shown = window.activeTextEditor!;
    await shown.edit((edit) => edit.insert(new Position(0, 0), '// A new line.\n'));
    await shown.document.save();
  });
  await editor.command('foretrace.predictFromHere');
  await editor.notification('a.js has changed since the program started');
  expect(server.requests).toHaveLength(3);
  // Later files share this window, and expect the Explorer.
  await editor.command('workbench.view.explorer');
});
