/**
 * Reviews two fast paths for `Version.__lt__` in PyPI's `packaging`: one that makes 1.0 less than
 * 1.0.0, and a correct one. The file is only read.
 *
 *   npm run build && npx tsx scripts/trust/review-packaging.ts PATH/packaging/version.py
 */
import { readFileSync } from 'node:fs';
import { reviewSummary } from '../../src/review/report/summary';
import { review } from '../../src/review/review';

const CALL = 'sorted([Version("2.1"), Version("1.10"), Version("1.2rc1"), Version("0.9.4")])';

const FAST_PATHS = {
  wrong: `if all(v.pre is v.post is v.dev is v.local is None and not v.epoch for v in (self, other)):
            return self.release < other.release`,
  correct: `if self.epoch == other.epoch and self.release[0] != other.release[0]:
            return self.release[0] < other.release[0]`,
};

async function main(): Promise<void> {
  const [file] = process.argv.slice(2);
  if (file === undefined) throw new Error('Usage: review-packaging.ts PATH/packaging/version.py');
  const text = readFileSync(file, 'utf8');
  const body = text.indexOf('\n', text.lastIndexOf('def __lt__'));
  for (const [name, path] of Object.entries(FAST_PATHS)) {
    const newText = `${text.slice(0, body)}\n        ${path}${text.slice(body)}`;
    const spec = { file, newText, newLabel: `${name} fast path`, calls: [{ call: CALL }] };
    console.log(`${reviewSummary(await review(spec, { only: [] }))}\n`);
  }
}

void main();
