/** Prompts with their true answers, as chat-format JSON Lines. */
import path from 'node:path';
import { InputError } from '../core/errors';
import { countsOf } from '../core/lists';
import { peakOf } from '../core/peak';
import type { Run } from '../core/run';
import { FIGURE, FIGURE_IDS, type FigureId } from '../core/figures';
import { buildPrompt } from '../predict/prompt';
import { whatIsKnown } from '../predict/prompt/known';
import { digestOf } from '../host/digest';
import { DraftFile } from './folder/draft-file';
import type { Folder } from './folder/folder';
import { judgeTruth, trueReply } from './true-answer';

export const SPLITS = ['train', 'validation'] as const;

export interface Exported {
  files: Record<(typeof SPLITS)[number], { file: string; examples: number; functions: number }>;
  /** Cases that failed, never ended, or have an input that the prompt had to cut. */
  leftOut: number;
  /** The cases in which each figure cannot be judged. It is in no answer, and a trace takes its case along. */
  unjudged: Partial<Record<FigureId, number>>;
}

/** All the calls of a function, and their variants, land on one side. */
export function exportExamples(folder: Folder, out: string, holdout: number): Exported {
  const { cases, shakes } = folder.plan;
  const unjudged: FigureId[] = [];
  const usable = cases.flatMap(([, id]) => {
    const truth = folder.truth(id);
    if (!truth?.run || !isTeachable(truth.run)) return [];
    const unsure = unsureOf(truth.run);
    unjudged.push(...unsure);
    return unsure.includes('trace') ? [] : [{ id, family: truth.family }];
  });
  if (usable.length === 0) {
    const problem = folder.truth(cases[0]![1])?.problem;
    throw new InputError(
      'nothing-to-run',
      'No case gives an example.',
      problem ?? 'Give calls that end, do the same each time, and have smaller inputs.',
    );
  }
  const families = [...new Set(usable.map(({ family }) => family))]
    .map((family) => ({ family, order: digestOf(family) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1));
  const count = Math.min(Math.ceil(families.length * holdout), families.length - 1);
  const heldOut = new Set(families.slice(0, Math.max(0, count)).map(({ family }) => family));

  const files = SPLITS.map((split) => {
    const own = usable.filter(({ family }) => heldOut.has(family) === (split === 'validation'));
    const file = path.join(out, `${split}.jsonl`);
    const draft = new DraftFile(file);
    let examples = 0;
    try {
      for (const { id } of own) {
        const truth = folder.truth(id)!;
        const variants = shakes.map((kind) => folder.truth(id, kind));
        const current = variants.filter((each) => each?.fingerprint === truth.question);
        for (const run of [truth, ...current].flatMap((each) => each?.run ?? [])) {
          draft.write(`${JSON.stringify(exampleOf(run))}\n`);
          examples++;
        }
      }
      draft.finish();
    } finally {
      draft.discard();
    }
    return [split, { file, examples, functions: new Set(own.map(({ family }) => family)).size }];
  });
  return {
    files: Object.fromEntries(files) as Exported['files'],
    leftOut: cases.length - usable.length,
    unjudged: Object.fromEntries(countsOf(unjudged)),
  };
}

/** An answer that the prompt does not determine would teach a model to make things up. */
const isTeachable = (run: Run): boolean =>
  run.actual.outcome?.kind !== 'timeout' && whatIsKnown(run).warnings.length === 0;

/** The figures that cannot be held against a model, and so cannot be taught to one. */
function unsureOf(run: Run): FigureId[] {
  const { chance } = run.actual;
  // A right answer stands where chance is only suspected, but it is no lesson.
  const actual = { ...run.actual, chance: chance && { ...chance, seen: true } };
  // Nor is a peak, if the gate would excuse a far higher answer.
  const peak = peakOf(actual);
  const peakBytes =
    peak && (peak.range?.most ?? (actual.processPeakBytes == null ? Infinity : peak.bytes));
  const { judgement, unjudged = {} } = judgeTruth({ ...run, actual }, { peakBytes });
  // Nor are counts, if it would excuse a higher one for any line.
  const counts = mapped(trueReply(run).counts, (count) => count + 1);
  const { lines } = judgeTruth({ ...run, actual }, { counts }).judgement!.counts;
  if (lines.some(({ verdict }) => verdict === 'not-judged')) unjudged.counts ??= '';
  // A value with no literal still teaches how the call ends.
  const isPartly = (figure: FigureId): boolean =>
    figure === 'outcome' && judgement!.outcome === 'not-scored';
  return FIGURE_IDS.filter((figure) => figure in unjudged && !isPartly(figure));
}

function mapped<From, To>(
  values: Record<string, From> | null | undefined,
  change: (value: From) => To,
): Record<string, To> | null {
  const entries = Object.entries(values ?? {}).map(([key, value]) => [key, change(value)] as const);
  return values ? Object.fromEntries(entries) : null;
}

/** Those at which a wrong value would be a mistake. Null would say that the visit never comes. */
function sureCheckpoints(run: Run, values: Record<string, string | null>): object {
  const checkpoints = mapped(values, (value) => JSON.stringify(`not ${value}`));
  const { items } = judgeTruth(run, { checkpoints }).judgement!.checkpoints;
  return Object.fromEntries(
    items.filter(({ verdict }) => verdict === 'wrong').map(({ id }) => [id, values[id]]),
  );
}

function exampleOf(run: Run): object {
  const unsure = unsureOf(run).map((id): string => FIGURE[id].field);
  const reply = trueReply(run);
  const checkpoints = reply.checkpoints ? sureCheckpoints(run, reply.checkpoints) : undefined;
  const fields = Object.entries({ ...reply, checkpoints }).filter(
    ([field]) => !unsure.includes(field),
  );
  return {
    messages: [
      { role: 'user', content: buildPrompt(run, 'direct').text },
      { role: 'assistant', content: JSON.stringify(Object.fromEntries(fields)) },
    ],
  };
}
