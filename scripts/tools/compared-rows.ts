import { writeFileSync } from 'node:fs';
import { PassRunner } from '../../src/observe/pass-runner';
import { TrialRunner } from '../../src/observe/trials';
import { Examiner, type Examined } from '../../src/review/behaviour/examiner';
import { rulesFor } from '../../src/review/behaviour/rules';
import { onBothSides } from '../../src/review/format';
import type { ReviewSpec } from '../../src/review/spec';
import { resolveVersions } from '../../src/review/versions/versions';

/**
 * Compares each row's two expressions as a review would, with `xs` as `[[2], [1]]`, all in one
 * process a side. It writes `spec.file`. In `prelude`, `IS_NEW` is 0 or 1.
 */
export async function compareRows(
  spec: ReviewSpec,
  prelude: string,
  rows: readonly string[][],
): Promise<Examined[]> {
  const define = (at: number, body: string): string =>
    spec.file.endsWith('.py')
      ? `def f${at}(xs):\n    return ${body}\n`
      : `const f${at} = (xs) => (${body});\n`;
  const textOf = (side: number): string =>
    prelude.replaceAll('IS_NEW', String(side)) +
    rows.map((row, at) => define(at, row[side]!)).join('');
  writeFileSync(spec.file, textOf(0));
  const versions = await resolveVersions({ ...spec, newText: textOf(1) });
  const syntax = await versions.projects.old.language.syntax();
  const watched = { observe: [], files: [versions.pairs[0]!.file.old] };
  const passes = new PassRunner({ timeoutSeconds: 300 });
  const runners = onBothSides((side) => new TrialRunner(versions.projects[side], watched, passes));
  const attempts = rows.map((_, at) => ({
    input: { setup: '', call: `f${at}([[2], [1]])` },
    guarded: true,
    seconds: 60,
  }));
  return new Examiner(runners, syntax.inputs, rulesFor(spec, versions, syntax)).examine(
    attempts,
    600,
  );
}

/** The first difference, or else the first note. */
export const briefly = ({ evidence: [first], remarks: [note] }: Examined): string =>
  first ? `${first.kind} ${first.where}` : note ? `note ${note.code}` : 'same';

/** Every difference's identity, less the row's function and input; or else as `briefly`. */
export const identities = (examined: Examined): string =>
  examined.evidence.map(({ id }) => id!.replace(/^f\d+: | for f\d+\(.*/g, '')).join('; ') ||
  briefly(examined);
