import type { HotFunction, HotLine } from '../../../core/actual';
import { abbreviate, formatBytes, formatSeconds } from '../../../core/format';
import { sum } from '../../../core/numbers';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { stepLabel } from '../../../document/words';
import { absent, missing, reading, stepOf } from './measured';
import type { SourceLines } from './spots';
import type { RankedItem, Ranking } from './types';
import { rankingMark, withGiven } from './verdicts';

/** As many as NDCG@5 looks at. */
const SHOWN = 5;

const KINDS = [
  { id: 'hotLines', title: 'Lines by time', cost: 'seconds' },
  { id: 'hotFunctions', title: 'Functions by time', cost: 'seconds' },
  { id: 'allocLines', title: 'Lines by allocation', cost: 'bytes' },
  { id: 'allocFunctions', title: 'Functions by allocation', cost: 'bytes' },
] as const;

const NDCG = {
  hotLines: 'hotLineNdcg',
  hotFunctions: 'hotFunctionNdcg',
  allocLines: 'allocLineNdcg',
  allocFunctions: 'allocFunctionNdcg',
} as const;

export function rankingsOf(run: Run, lines: SourceLines, prediction?: Prediction): Ranking[] {
  const codeAt = (spot: RankedItem['spot']): string | null => {
    const text = lines.textAt(spot);
    return text && abbreviate(text, 120);
  };
  return KINDS.map(({ id, title, cost }): Ranking => {
    const measured: readonly (HotLine | HotFunction)[] | null = run.actual[id];
    const judged = prediction?.judgement?.[id];
    const total = sum((measured ?? []).map((item) => item[cost] ?? 0));

    const measuredItem = (index: number): RankedItem | undefined => {
      const item = measured?.[index];
      const value = item?.[cost];
      if (item === undefined || !value) return undefined;
      const spot = { file: item.file, line: item.line };
      const guessed = judged?.ranks.slice(0, SHOWN).indexOf(index) ?? -1;
      return {
        label: 'name' in item ? item.name : stepLabel(stepOf(run, item)),
        spot,
        code: 'name' in item ? null : codeAt(spot),
        rank: index + 1,
        share: value / total,
        amount: cost === 'bytes' ? formatBytes(value) : formatSeconds(value),
        predictedRank: guessed < 0 ? null : guessed + 1,
      };
    };
    const predictedItem = (guess: string | number, index: number): RankedItem => {
      const found = measuredItem(judged?.ranks[index] ?? -1);
      if (found !== undefined) return { ...found, predictedRank: index + 1 };
      const ofLines = id.endsWith('Lines');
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

    const actual = Array.from({ length: SHOWN }, (_, index) => measuredItem(index) ?? []).flat();
    const why =
      measured === null
        ? missing(run, cost === 'bytes' ? 'allocation' : 'profile')
        : absent('none', `no line of the project ${cost === 'bytes' ? 'allocated' : 'took time'}`);
    const predicted = prediction?.predicted?.[id]?.slice(0, SHOWN).map(predictedItem) ?? null;
    return {
      id,
      title,
      actual,
      missing: actual.length > 0 ? null : why,
      predicted,
      verdict:
        prediction && judged && predicted
          ? withGiven(rankingMark(judged, measured ? reading('') : why), prediction, id)
          : null,
      ndcg: prediction?.scores[NDCG[id]] ?? null,
    };
  });
}
