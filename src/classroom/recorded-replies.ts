/** What the models predicted for a lesson, beside what happened. */
import { modelLabel } from '../check/report/summary';
import { checkpointsOf } from '../check/report/view/checkpoints';
import { figuresOf } from '../check/report/view/figures';
import type { Figure } from '../check/report/view/types';
import { isWrong } from '../check/report/view/verdicts';
import { withFirstWrong } from '../check/report/view/whole-call';
import { wrongAndSure } from '../core/confidence';
import type { Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import { listed, type Mark } from '../document/words';

export interface RepliesView {
  /** `mistakes` gives no answer away. */
  replies: { model: string; label: string; right: boolean; mistakes: string; text: string }[];
  /** Each row has a cell for each reply. */
  rows: { label: string; actual: string; cells: { text: string; verdict: Mark | null }[] }[];
}

function mistakesOf(run: Run, prediction: Prediction): { right: boolean; mistakes: string } {
  if (prediction.predicted === null) {
    return { right: false, mistakes: 'Its reply holds no prediction that can be read.' };
  }
  const figures = figuresOf(run, prediction);
  const names = (test: (figure: Figure) => boolean): string =>
    listed(figures.filter(test).map(({ name }) => name));
  const sure = wrongAndSure(prediction).map(({ figure }) => figure.id);
  const [wrong, right] = [names(isWrong), names(({ state }) => state === 'right')];
  const wasSure = names(({ id }) => sure.includes(id));
  const sentences = [
    wrong && `Wrong on ${wrong}.`,
    wasSure && `It was sure of its ${wasSure}.`,
    right && `Right on ${right}.`,
    prediction.predicted.traceCut && 'It was still listing steps when its reply broke off.',
  ];
  const mistakes = sentences.filter(Boolean).join(' ') || 'Nothing in its reply can be judged.';
  return { right: wrong === '' && right !== '', mistakes };
}

export function repliesView(run: Run): RepliesView {
  const judged = run.predictions.map((prediction) =>
    withFirstWrong(figuresOf(run, prediction), checkpointsOf(run, prediction)),
  );
  const rows = (judged[0] ?? []).flatMap(({ id, label, actual }) => {
    const figures = judged.map((all) => all.find((figure) => figure.id === id));
    if (!figures.some((figure) => figure && (isWrong(figure) || figure.state === 'right')))
      return [];
    const cells = figures.map((figure) => ({
      text: figure?.predicted?.state === 'value' ? figure.predicted.text : 'not predicted',
      verdict: figure?.predicted?.state === 'value' ? figure.verdict : null,
    }));
    const truth = actual.qualified ? `${actual.text} ${actual.detail}` : actual.text;
    return { label, actual: truth, cells };
  });
  const replies = run.predictions.map((prediction) => ({
    model: prediction.model,
    label: modelLabel(prediction),
    text: prediction.reply ?? '',
    ...mistakesOf(run, prediction),
  }));
  return { replies, rows };
}
