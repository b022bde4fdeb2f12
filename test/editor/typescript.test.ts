import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { chatServer } from '../support/chat-server';
import { eventually, test } from './support/test';

const SUMS = `
  import { double } from './double.js';
  enum Sign { Negative = -1, Positive = 1 }

  /** @example total([-1, 4]) */
  function total(items: number[]): number {
    let n = 0;
    for (const x of items) {
      if (Math.sign(x) === Sign.Negative) {
        continue;
      }
      n += double(x);
    }
    return n;
  }
`;

test("a TypeScript function's lens and @example lead to verdicts on the lines as written", async ({
  editor,
}) => {
  const trace = [6, 7, 8, 11, 'double.ts:1', 7, 8, 11, 'double.ts:1', 7, 13];
  const reply = JSON.stringify({ trace, outcome: { kind: 'returned', value: '6' } });
  await editor.useEndpoint((await chatServer(reply)).baseUrl);
  editor.addFiles({
    'double.ts': 'export const double = (x: number): number => 2 * x;\n',
    'package.json': '{}',
    'sums.ts': SUMS,
  });
  const code = await editor.open('sums.ts');
  await code.lens('Predict & run').first().click();
  await editor.quickInput.pick('total([-1, 4])');

  await eventually(() => code.lenses()).toContainEqual(
    expect.stringMatching(/^✗ Wrong: trace.*result/),
  );
  await eventually(() => code.lenses()).not.toContainEqual(
    expect.stringMatching(/running|waiting/),
  );
  expect(Object.keys(await code.gutter())).toEqual(['6', '7', '8', '9', '11', '13']);
  expect(await code.annotations()).toMatchObject({
    5: 'total([-1, 4]) returned 8',
    8: expect.stringContaining('first divergence: wrong branch'),
  });
  const hover = await (await code.hover('if')).innerText();
  expect(hover).toContain('Math.sign(x) === Sign.Negative was -1 === -1');
  expect(readdirSync(editor.root)).toEqual(['double.ts', 'package.json', 'sums.ts']);
});
