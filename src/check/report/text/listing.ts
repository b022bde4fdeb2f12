import type { Path } from '../../../core/actual';
import { InputError } from '../../../core/errors';
import { abbreviate, formatCount, plural } from '../../../core/format';
import { printable } from '../../../core/printable';
import type { Run } from '../../../core/run';
import { placedCall } from '../call';
import { outcomeText } from '../view/measured';
import { unseenSentences } from '../view/unjudged';
import { findRepetitions, type Repetition } from './repetitions';
import { indentAt, Rows } from './rows';

export interface TraceTextOptions {
  /**
   * The middle of a long loop is left out (`omit`, the default), or put between two lines that an
   * editor folds (`mark`).
   */
  loops?: 'omit' | 'mark';
  /** The listing stops after this many lines for each thread, and says so. */
  maxLines?: number;
}

export const comment = (text: string): string => `# ${printable(abbreviate(text, 400))}`;

/** What each test came to, by its index in the calling thread's path. */
function conditionsByStep({ actual, question }: Run): Map<number | undefined, string> {
  return new Map(
    (actual.conditions ?? []).map(({ step, result, values }) => [
      question?.pathIndexes[step],
      `  ⇒ ${result}: ${printable(abbreviate(values, 120))}`,
    ]),
  );
}

function listPath(
  run: Run,
  path: Path,
  conditions: Map<number | undefined, string>,
  { loops = 'omit', maxLines = 50_000 }: TraceTextOptions,
): string[] {
  const rows = new Rows(run.sources);
  const repetitions = findRepetitions(path, run.sources);
  const entries = new Set(path.entries);
  const lines: string[] = [];
  const open: { to: number; indent: string }[] = [];
  /** The function last seen at each depth. */
  const owners: string[] = [];
  let step = 0;
  while (step < path.places.length && lines.length < maxLines) {
    const [place, depth] = [path.places[step]!, path.depths[step]!];
    while (open.at(-1)?.to === step) lines.push(`${open.pop()!.indent}▴`);
    const repetition = repetitions.get(step);
    if (repetition) {
      const indent = indentAt(depth) + (repetition.unit === 'passes' ? '  ' : '');
      lines.push(`${indent}${loops === 'omit' ? '⋯' : '▾'} ${describe(repetition)}`);
      if (loops === 'omit') {
        step = repetition.to;
        continue;
      }
      open.push({ to: repetition.to, indent });
    }
    if (entries.has(step) || owners[depth] !== rows.ownerOf(place)) {
      lines.push(rows.call(place, depth, !entries.has(step) && step > 0));
    }
    owners[depth] = rows.ownerOf(place);
    owners.length = depth + 1;
    lines.push(rows.step(place, depth) + (conditions.get(step) ?? ''));
    step++;
  }
  lines.push(...open.reverse().map(({ indent }) => `${indent}▴`));
  const left = path.places.length - step;
  return left > 0
    ? [...lines, comment(`The listing stops here, ${plural(left, 'step')} early.`)]
    : lines;
}

const describe = ({ count, unit, from, to }: Repetition): string =>
  `${formatCount(count)} more ${unit} (${plural(to - from, 'step')})`;

/** What really ran, a step to a line and indented by the depth of its call. */
export function renderTraceText(run: Run, options: TraceTextOptions = {}): string {
  const { trace, outcome, notMeasured } = run.actual;
  if (trace === null) {
    throw new InputError(
      'not-in-run',
      `This run has no trace${notMeasured.trace ? ` (${notMeasured.trace})` : ''}.`,
      'Run it again with the trace among its measurements.',
    );
  }
  const kept = trace.path.places.length;
  const total = `${trace.partial ? 'at least ' : ''}${plural(trace.projectSteps, 'step')}`;
  const lines = [
    comment(placedCall(run.target)),
    comment(
      kept < trace.projectSteps
        ? `${total}, of which ${formatCount(kept)} were kept: the later ones have gaps`
        : total,
    ),
    ...unseenSentences(run).map(comment),
    '',
    ...listPath(run, trace.path, conditionsByStep(run), options),
    ...(outcome ? [`← ${printable(abbreviate(outcomeText(outcome, run.target), 400))}`] : []),
    ...trace.threadPaths.flatMap((path, index) => [
      '',
      comment(`Thread ${index + 2}`),
      ...listPath(run, path, new Map(), options),
    ]),
  ];
  return `${lines.join('\n')}\n`;
}
