import { existsSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { compileForDebugging, gdbPath } from '../../scripts/tools/gdb';
import { COLLATZ } from '../debug/collatz';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { DIGITS, driftingReply } from '../support/digits';
import type { Editor } from './support/editor';
import { CALL, TOTAL, TRACE_ONLY, WRONG_REPLY } from './support/programs';
import { eventually, test } from './support/test';

/** The rows of the Variables view. */
const variables = async (editor: Editor) =>
  (await editor.page.locator('.debug-variables .monaco-list-row').allInnerTexts()).map((row) =>
    row.replace(/\s+/g, ' ').trim(),
  );

/** The paused session's top frame, as `name:line`. */
const pausedAt = (editor: Editor) =>
  editor.evaluate(async ({ debug }) => {
    const item = debug.activeStackItem;
    const args = { threadId: item?.threadId };
    const stack = await item?.session.customRequest('stackTrace', args).then(undefined, () => {});
    return stack && `${stack.stackFrames[0].name}:${stack.stackFrames[0].line}`;
  });

const toolbar = (editor: Editor, name: string) =>
  editor.page.locator('.debug-toolbar').getByRole('button', { name }).click();

test('Debug first divergence lands there, and stepping back shows the variables of before', async ({
  editor,
}) => {
  await editor.useEndpoint((await chatServer(WRONG_REPLY)).baseUrl);
  await editor.settings(TRACE_ONLY);
  editor.addFiles({ 'sums.py': TOTAL });
  const code = await editor.open('sums.py');
  await editor.check('sums.py', 'total', CALL);
  await code.lens('Debug first divergence').click();

  await eventually(() => variables(editor)).toContain('x = -1');
  for (const scope of ['Run', 'Model']) {
    await editor.page.locator('.debug-variables').getByText(scope, { exact: true }).click();
  }
  await eventually(() => variables(editor)).toContain('expected = line 10: n += double(x)');
  expect(await pausedAt(editor)).toBe('total:9');
  await eventually(async () => (await code.annotations())[10]).toContain('predicted instead');

  await toolbar(editor, 'Step Back');
  await eventually(() => pausedAt(editor)).toBe('total:8');
  await eventually(async () => (await code.annotations())[10]).toContain('predicted next');
  await toolbar(editor, 'Step Back');
  await eventually(() => variables(editor)).toContain('step = 2 of 10');
  expect(await variables(editor)).toContain('n = 0');
  expect(await variables(editor)).not.toContain('x = -1');

  await toolbar(editor, 'Next Divergence');
  await eventually(() => pausedAt(editor)).toBe('total:9');
  await toolbar(editor, 'Continue');
  await eventually(() => variables(editor)).toContain('result = The call returned 8');
  await toolbar(editor, 'Reverse');
  await eventually(() => pausedAt(editor)).toBe('total:6');
  await toolbar(editor, 'Stop');
  await eventually(async () => Object.values(await code.annotations()).join()).not.toContain('◌');
});

test('a wrong checkpoint opens the debugger at that visit, from the hover and the report', async ({
  editor,
}) => {
  await editor.useEndpoint((await chatServer(driftingReply())).baseUrl);
  await editor.settings({ 'foretrace.measure': ['trace', 'time'], 'foretrace.maxSteps': 20_000 });
  editor.addFiles({ 'digits.py': DIGITS.py });
  const code = await editor.open('digits.py');
  await editor.check('digits.py', 'tally', { call: DIGITS.call });
  await eventually(() => code.gutter()).toMatchObject({ 3: 'agrees', 5: 'close', 7: 'miscounted' });
  expect((await code.annotations())[1]).toContain('wrong and sure');

  await (await code.hover('range')).getByText('Debug visit 10,000').click();
  await eventually(() => variables(editor)).toContain(`total = ${DIGITS.totalAt(10_000)}`);
  expect(await variables(editor)).toContain('i = 9998');
  expect(await pausedAt(editor)).toBe('tally:3');

  await editor.command('foretrace.showReport');
  await editor.webview().getByLabel('Debug total at the last visit').click();
  await eventually(() => variables(editor)).toContain(`total = ${DIGITS.totalAt(30_001)}`);
  expect(await variables(editor)).toContain('i = 29999');
});

test('F5 with no launch.json asks for a call, and steps through it', async ({ editor }) => {
  editor.addFiles({ 'sums.py': TOTAL });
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
  await editor.quickInput.waitFor('will move forward until collatz returns');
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
  expect(await pausedAt(editor)).toMatch(/^main:2[12]$/);
  await editor.command('foretrace.showReport');
  await eventually(() => editor.webview().locator('body').innerText()).toMatch(
    /Memory[^]*not measured/i,
  );
  // Later files share this window, and expect the Explorer.
  await editor.command('workbench.view.explorer');
});
