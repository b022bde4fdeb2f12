import { formatCount, plural } from '../../core/format';
import { blocksOf, bold, dim, prose, section, table } from '../../document/blocks';
import type { Blocks, Doc, Inline } from '../../document/blocks';
import type { Score } from '../score';
import { intervalText, valueText } from './words';

function figures(id: string, label: string, titles: string[], rows: Inline[][]): Blocks {
  const columns = ['', ...titles.map((title) => ({ title, right: true }))];
  return section(id, label, table({ label, columns, rows, fit: 'wrap' }));
}

/** A results file in CoCoNUT's form, scored by that paper's rules. `name` is the file's. */
export function scoreDocument(score: Score, name: string): Doc {
  const { calls, tasks, unreadable, byLength } = score;
  const { accHard, accMean, gestalt } = score.intervals;
  const [value, low, high] = [gestalt.value, gestalt.low, gestalt.high].map((n) => n?.toFixed(3));
  return {
    id: name,
    page: 'report',
    name,
    title: name,
    facts: [
      `${plural(calls, 'call')} in ${plural(tasks, 'task')}`,
      unreadable > 0 &&
        `${plural(unreadable, 'answer that is', 'answers that are')} not a list of numbers, scored as wrong`,
    ],
    blocks: blocksOf(
      figures(
        'figures',
        "CoCoNUT's figures",
        ['Value', '95% interval'],
        [
          ['Tasks fully right', bold(valueText(accHard)), intervalText(accHard)],
          ['Traces right', bold(valueText(accMean)), intervalText(accMean)],
          ['Steps in matching stretches (0 to 1)', value && bold(value), low && `${low}–${high}`],
        ],
      ),
      figures(
        'length',
        'Traces right, by steps',
        ['Calls', 'Traces right', '95% interval'],
        byLength.map((bucket) => [
          bucket.name,
          formatCount(bucket.calls),
          valueText(bucket.accuracy),
          intervalText(bucket.accuracy),
        ]),
      ),
      prose(
        dim(
          'The paper calls the first three Acc Hard, Acc Mean and Gestalt. Its script takes Gestalt over characters, not steps, so the two differ.',
        ),
      ),
    ),
  };
}
