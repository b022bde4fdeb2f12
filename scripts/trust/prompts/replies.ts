/** Scores a folder of replies against saved runs, and says enough of each ✗ to find its cause. */
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CodeMap } from '../../../src/core/code-map';
import { FIGURES, type Figure } from '../../../src/core/figures';
import { abbreviate } from '../../../src/core/format';
import { judge } from '../../../src/core/judge';
import type { Prediction } from '../../../src/core/prediction';
import { Run } from '../../../src/core/run';
import { ruleOf } from '../../../src/core/score/rules';
import { placeOfStep, type Step } from '../../../src/core/step';
import { suppliedAsker } from '../../../src/predict/asker';
import { predict } from '../../../src/predict/predict';
import type { Call } from './calls';

const COLUMNS = ['Right', 'Wrong', 'Not judged', 'Other'] as const;
const STEPS_AROUND = 4;

function columnOf({ judgement, unjudged }: Prediction, { id }: Figure): (typeof COLUMNS)[number] {
  if (unjudged?.[id] !== undefined) return 'Not judged';
  const judged = judgement?.[id];
  const verdict = typeof judged === 'string' ? judged : judged?.verdict;
  if (verdict === 'right') return 'Right';
  return verdict === 'wrong' || verdict === 'too-low' || verdict === 'too-high' ? 'Wrong' : 'Other';
}

function detailsOf(run: Run, { judgement, predicted }: Prediction, figure: Figure): string[] {
  const code = new CodeMap(run.sources);
  const withText = (step: Step): string =>
    `    ${step}| ${code.text(placeOfStep(step, run.sources) ?? 0)?.trim() ?? ''}`;
  const json = (value: unknown): string => abbreviate(JSON.stringify(value) ?? 'nothing', 1500);
  const [said, truth] = [predicted?.[figure.field], ruleOf(figure).truth(figure, run)];
  const divergence = figure.id === 'trace' ? judgement?.trace?.divergence : undefined;
  const both = [`  said: ${json(said)}`, `  true: ${json(truth)}`];
  if (divergence) {
    const { index } = divergence;
    const around = run.question!.steps.slice(Math.max(0, index - STEPS_AROUND), index + 1);
    return [...both, `  ${json(divergence)}`, '  the run, up to there:', ...around.map(withText)];
  }
  const isLines = figure.kind === 'ranking' && figure.of === 'lines';
  return [...both, ...(isLines ? (truth as Step[]).map(withText) : [])];
}

export async function scoreReplies(calls: Call[], runs: string, replies: string): Promise<void> {
  const scored: Prediction[] = [];
  for (const { name } of calls) {
    const reply = path.join(replies, `${name}.txt`);
    if (!existsSync(reply)) {
      console.log(`? ${name}: no reply`);
      continue;
    }
    const run = Run.parse(JSON.parse(readFileSync(path.join(runs, `${name}.ftrace`), 'utf8')));
    const asker = suppliedAsker(readFileSync(reply, 'utf8'), 'reply');
    const prediction = judge(run, await predict(asker, run));
    scored.push(prediction);
    if (prediction.error !== null) console.log(`? ${name}: ${prediction.error}`);
    for (const figure of FIGURES) {
      const [column, lead] = [columnOf(prediction, figure), `${name}, ${figure.name}`];
      if (column === 'Not judged') console.log(`– ${lead}: ${prediction.unjudged![figure.id]}`);
      if (column === 'Wrong')
        console.log([`✗ ${lead}`, ...detailsOf(run, prediction, figure)].join('\n'));
    }
  }
  console.log(`\n${scored.length} replies. Other: not predicted, or too small to judge.\n`);
  console.log(`| Figure | ${COLUMNS.join(' | ')} |\n|---|--:|--:|--:|--:|`);
  for (const figure of FIGURES) {
    const columns = scored.map((prediction) => columnOf(prediction, figure));
    const counts = COLUMNS.map((column) => columns.filter((each) => each === column).length);
    console.log(`| ${figure.title} | ${counts.join(' | ')} |`);
  }
}
