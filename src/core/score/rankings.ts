import type { HotFunction, HotLine } from '../actual';
import { CodeMap } from '../code-map';
import type { RankingVerdict } from '../judgement';
import { sum } from '../numbers';
import type { Source } from '../outline';
import type { Run } from '../run';
import { lineOf, placeOfStep, sourceOf, type Step } from '../step';

/** How many items are asked for, judged and shown. */
export const TOP = 5;
/** The first item is right if it has this much of the hottest one's cost. */
export const NEARLY_HOTTEST = 0.8;

export interface JudgedRanking {
  verdict: RankingVerdict;
  ndcg: number | null;
}

/** A ranked line or function, as a reply would name it. */
export function asWritten(
  { target }: Run,
  item: Pick<HotLine, 'file' | 'line'> | HotFunction,
): Step {
  if ('name' in item) return item.name;
  return item.file === target.file ? item.line : `${item.file}:${item.line}`;
}

/** Each predicted line's index in a measured ranking. A continuation line counts as its statement. */
export function lineRanks(
  measured: HotLine[],
  predicted: Step[],
  sources: Source[],
): (number | null)[] {
  const code = new CodeMap(sources);
  return predicted.map((step) => {
    const listed = placeOfStep(step, sources);
    if (listed === null) return null;
    const place = code.statements(listed).length > 0 ? listed : (code.continued(listed) ?? listed);
    const { file } = sources[sourceOf(place)]!;
    const rank = measured.findIndex((hot) => hot.file === file && hot.line === lineOf(place));
    return rank < 0 ? null : rank;
  });
}

/**
 * A function is named in full, or by an ending that is unique, with or without its file. A class
 * stands for its constructor.
 */
export function functionRanks(measured: HotFunction[], predicted: string[]): (number | null)[] {
  return predicted.map((written) => {
    const name = written
      .trim()
      .replace(/^new |\(.*\)$/g, '')
      .replaceAll('.<locals>', '')
      .replace(/::?|#/g, '.');
    const names = ({ file, name: full }: HotFunction): string[] =>
      [full, full.replace(/\.(__init__|constructor)$/, '')].flatMap((own) => [
        own,
        `${file}.${own}`.replaceAll('/', '.'),
        `${file.replace(/\.\w+$/, '')}.${own}`.replaceAll('/', '.'),
      ]);
    const dotted = name.replaceAll('/', '.');
    const exact = measured.findIndex((hot) => names(hot).includes(dotted));
    if (exact >= 0) return exact;
    const near = measured.flatMap((hot, rank) =>
      names(hot).some((own) => own.endsWith(`.${dotted}`)) ? [rank] : [],
    );
    return near.length === 1 ? near[0]! : null;
  });
}

/** `costs` is the measured ranking, hottest first; `ranks` points into it. */
export function judgeRanking(costs: number[], ranks: (number | null)[]): JudgedRanking {
  const seen = new Set<number | null>();
  const gains = ranks.slice(0, TOP).map((rank) => {
    const gain = rank === null || seen.has(rank) ? 0 : costs[rank]!;
    seen.add(rank);
    return gain;
  });
  const discounted = (values: number[]): number =>
    sum(values.map((gain, at) => gain / Math.log2(at + 2)));
  const right = (gains[0] ?? 0) >= NEARLY_HOTTEST * costs[0]!;
  return {
    verdict: { verdict: right ? 'right' : 'wrong', recall: seen.has(0), ranks },
    ndcg: discounted(gains) / discounted(costs.slice(0, TOP)),
  };
}
