import { expect } from 'vitest';
import { traced, UNLUCKY, withAnswer, withChance } from '../report/runs';
import { TOTAL } from '../support/total';
import { eventually, test } from './support/test';

test('a trace that chance decides has neutral marks, and its hover says why', async ({
  editor,
}) => {
  const run = withAnswer(withChance(await traced({ 'luck.py': TOTAL }, 'total([-1, 4])')), UNLUCKY);
  editor.addFiles({ 'run.ftrace': JSON.stringify(run) });
  await editor.open('run.ftrace');
  await editor.webview().getByRole('button', { name: 'Show marks on the code' }).click();
  const code = editor.textEditor('luck.py');
  await eventually(() => code.gutter()).toMatchObject({ 5: 'not-judged', 7: 'not-judged' });
  const why = 'because unseeded randomness decides the path from step 7 on';
  await eventually(() => code.lenses()).toContainEqual(
    expect.stringMatching(/^trace and result not judged/),
  );
  expect(await (await code.hover('continue')).innerText()).toContain(`Not judged, ${why}.`);
});
