/**
 * Reviews two real changes to what objects hold: a private sort key, which must not count, and a
 * public field, which must count until it is accepted.
 *
 *   npm run build && npx tsx scripts/trust/review-representations.ts PACKAGING SEMVER
 *
 * These are clones of pypa/packaging at f2bbd4f5 and of npm/node-semver at 73a3d79.
 */
import path from 'node:path';
import { acceptableIn } from '../../src/review/behaviour/accepted-file';
import { reviewSummary } from '../../src/review/report/summary';
import { review } from '../../src/review/review';
import type { ReviewSpec } from '../../src/review/spec';

const VERSIONS = `ends = ["", "a1", "rc2", ".post1", ".dev3", "+local.1", ".0"]
vs = [f"{i % 13}.{i % 17}{ends[i % 7]}" for i in range(2000)]`;

async function show(spec: ReviewSpec): ReturnType<typeof review> {
  const found = await review({ ...spec, ref: 'HEAD~1' }, { only: ['time'], timeoutSeconds: 300 });
  console.log(`${reviewSummary(found)}\n`);
  return found;
}

async function main(): Promise<void> {
  const [packaging, semver] = process.argv.slice(2);
  if (packaging === undefined || semver === undefined)
    throw new Error('Usage: review-representations.ts PACKAGING SEMVER');
  await show({
    file: path.join(packaging, 'src/packaging/version.py'),
    calls: [{ setup: VERSIONS, call: 'sorted(map(Version, vs))' }],
  });
  const range = {
    file: path.join(semver, 'classes/range.js'),
    calls: [{ call: "new Range('^1.2.3')" }],
  };
  await show({ ...range, accept: acceptableIn(await show(range)) });
}

void main();
