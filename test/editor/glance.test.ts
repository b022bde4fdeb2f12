/** On a laptop's screen, with the report open, nothing has to be scrolled to be read. */
import { readFileSync } from 'node:fs';
import type { Locator } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { chatServer } from '../support/chat-server';
import type { Editor } from './support/editor';
import { TRACE_ONLY } from './support/programs';
import { eventually, test } from './support/test';
import type { TextEditor } from './support/text-editor';

async function onLaptop(editor: Editor): Promise<void> {
  const usual = editor.page.viewportSize()!;
  await editor.page.setViewportSize({ width: 1440, height: 900 });
  onTestFinished(() => editor.page.setViewportSize(usual));
  await editor.command('workbench.action.closeSidebar');
}

/** The notes and lenses that reach under the scroll bar or past it, by their line's text. */
const cutOff = ({ element }: TextEditor): Promise<string[]> =>
  element.evaluate((editor) => {
    const edge = editor.querySelector('.decorationsOverviewRuler')!.getBoundingClientRect().left;
    return [...editor.querySelectorAll('.view-line span[class*="ced-"], .codelens-decoration a')]
      .filter((mark) => mark.getBoundingClientRect().right > edge)
      .map((mark) => mark.parentElement!.textContent);
  });

/** How far a box's content reaches past it, or it past the window. */
const overflowOf = (box: Locator): Promise<number> =>
  box.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
    const inside = [scrollWidth - clientWidth, scrollHeight - clientHeight];
    return Math.max(0, ...inside, -left, -top, right - innerWidth, bottom - innerHeight);
  });

async function expectAllInView(editor: Editor, code: TextEditor, hovered: string[]): Promise<void> {
  await eventually(async () => (await code.element.boundingBox())!.width).toBeLessThan(720);
  await eventually(() => cutOff(code)).toEqual([]);
  for (const text of hovered) expect(await overflowOf(await code.hover(text)), text).toBe(0);
  await code.closeHover();
  const sideways = await editor
    .webview()
    .locator('html, .listing, .scroller, .strip')
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length);
  expect(sideways).toBe(0);
}

test("a long call's verdict, heat and checkpoints are in view beside its report", async ({
  editor,
}) => {
  await onLaptop(editor);
  editor.addFiles({ 'run.ftrace': readFileSync('media/gallery/hot_line.ftrace') });
  await editor.open('run.ftrace');
  await editor.webview().getByRole('button', { name: 'Show marks on the code' }).click();
  const code = editor.textEditor('hot_line.py');
  await eventually(async () => (await code.lenses())[0]).toMatch(/^✗ Wrong: checkpoints/);
  await eventually(async () => Object.values(await code.gutterDetails())).toContain(
    'predicted heat 3, actual heat 3',
  );
  expect((await code.gutterDetails())[4]).toContain('wrong checkpoint');
  expect(Object.values(await code.annotations()).join()).toContain('checksum at visit 1,000');
  await editor.webview().getByText('lost track of').waitFor();
  await expectAllInView(editor, code, ['def', 'for']);

  await editor.command('workbench.view.explorer');
  await eventually(async () => (await code.element.boundingBox())!.width).toBeLessThan(600);
  await eventually(() => cutOff(code)).toEqual([]);
  expect([...(await code.lenses()), ...Object.values(await code.annotations())].join()).toContain(
    'checksum at visit 1,000',
  );
});

test('a divergence in another file shows at the call, above it if the line leaves no room', async ({
  editor,
}) => {
  await onLaptop(editor);
  const reply = {
    trace: [4, 5, 'rates.py:2', 'rates.py:4', 6],
    outcome: { kind: 'returned', value: '100' },
  };
  await editor.useEndpoint((await chatServer(JSON.stringify(reply))).baseUrl);
  await editor.settings({ ...TRACE_ONLY, 'foretrace.scope': 'project' });
  editor.addFiles({
    'rates.py': 'def rate(price):\n    if price > 50:\n        return 0.5\n    return 1\n',
    'shop.py': `
      from rates import rate

      def total(price_before_any_discount):
          quantity = 1
          factor_for_this_order = quantity * rate(price_before_any_discount)
          return price_before_any_discount * factor_for_this_order
    `,
  });
  const code = await editor.open('shop.py');
  await editor.check('shop.py', 'total', { call: 'total(100)' });
  const pointer = '◇ wrong branch in rates.py:2';
  await eventually(() => code.annotations()).toMatchObject({ 5: pointer });
  expect(await code.gutterDetails()).toEqual({ 5: 'divergence inside' });

  await editor.command('foretrace.showReport');
  await code.lens(pointer).waitFor();
  await editor.webview().getByText('The model left the real path at step 4').waitFor();
  await expectAllInView(editor, code, ['def', 'factor_for_this_order']);
  await code.lens(pointer).click();
  await eventually(() => editor.textEditor('rates.py').gutterDetails()).toEqual({
    2: 'divergence here',
  });
});
