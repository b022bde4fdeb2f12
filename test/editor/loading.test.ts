import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { TRACE_ONLY } from './support/programs';
import { eventually, test } from './support/test';

const SOLUTION = `import os
class Solution:
    def most(self, nums: List[int]) -> int:
        return max(Counter(nums).values()) + int(os.environ['MORE']) + extra
`;

test("a saved call's preparation is shown first, and missing imports have a button", async ({
  editor,
}) => {
  await editor.settings({ ...TRACE_ONLY, 'foretrace.envFile': editor.path('dev.env') });
  const call = {
    function: 'Solution.most',
    call: 'Solution().most([1, 1])',
    prepare: 'extra = 100',
  };
  editor.addFiles({
    'pasted.py': SOLUTION,
    'dev.env': 'MORE=10',
    '.foretrace/calls.json': JSON.stringify({ format: 1, calls: [{ file: 'pasted.py', ...call }] }),
  });
  const code = await editor.open('pasted.py', 4);
  await editor.command('foretrace.measure');
  await editor.quickInput.pick(call.call);
  await editor.answerDialog('extra = 100', 'Run');
  const offer = await editor.notification('pasted.py relies on List and Counter');
  await offer.getByRole('button', { name: 'Supply it and run' }).click();
  await eventually(async () => Object.values(await code.annotations()).join()).toContain(
    'returned 112',
  );
  expect(readFileSync(editor.path('pasted.py'), 'utf8')).toBe(SOLUTION);
});
