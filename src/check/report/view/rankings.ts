import type { HotFunction, HotLine } from '../../../core/actual';
import { RANKINGS } from '../../../core/figures';
import { abbreviate } from '../../../core/format';
import { sum } from '../../../core/numbers';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { asWritten, TOP } from '../../../core/score/rankings';
import { stepLabel } from '../../../document/words';
import { samplingOf, unranked } from './measured';
import type { SourceLines } from './spots';
import type { RankedItem, Ranking } from './types';
import { markOf } from './verdicts';

export function rankingsOf(run: Run, lines: SourceLines, prediction?: Prediction): Ranking[] {
  const codeAt = (spot: RankedItem['spot']): string | null => {
    const text = lines.textAt(spot);
    return text && abbreviate(text, 120);
  };
  return RANKINGS.map((figure): Ranking => {
    const { id, field, title, quantity, scores } = figure;
    const measured: readonly (HotLine | HotFunction)[] | null = run.actual[field];
    const judged = prediction?.judgement?.[id];
    const total = sum((measured ?? []).map((item) => item[quantity.key] ?? 0));

    const measuredItem = (index: number): RankedItem | undefined => {
      const item = measured?.[index];
      const value = item?.[quantity.key];
      if (item === undefined || !value) return undefined;
      const spot = { file: item.file, line: item.line };
      const guessed = judged?.ranks.slice(0, TOP).indexOf(index) ?? -1;
      return {
        label: stepLabel(asWritten(run, item)),
        spot,
        code: 'name' in item ? null : codeAt(spot),
        rank: index + 1,
        share: value / total,
        amount: quantity.format(value),
        predictedRank: guessed < 0 ? null : guessed + 1,
      };
    };
    const predictedItem = (guess: string | number, index: number): RankedItem => {
      const found = measuredItem(judged?.ranks[index] ?? -1);
      if (found !== undefined) return { ...found, predictedRank: index + 1 };
      const ofLines = figure.of === 'lines';
      const spot = ofLines ? lines.spotOf(guess) : null;
      return {
        label: abbreviate(ofLines ? stepLabel(guess) : String(guess), 120),
        spot,
        code: codeAt(spot),
        rank: null,
        share: null,
        amount: null,
        predictedRank: index + 1,
      };
    };

    const actual = Array.from({ length: TOP }, (_, index) => measuredItem(index) ?? []).flat();
    const why = unranked(run, figure);
    const predicted = prediction?.predicted?.[field]?.slice(0, TOP).map(predictedItem) ?? null;
    return {
      id,
      title: title + samplingOf(run, figure),
      actual,
      missing: actual.length > 0 ? null : why,
      predicted,
      verdict: prediction && judged && predicted ? markOf(prediction, figure, why) : null,
      ndcg: prediction?.scores[scores[0]] ?? null,
    };
  });
}
