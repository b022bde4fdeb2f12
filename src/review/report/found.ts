/** The calls that a review found for itself, so that a reader can judge them and give them again. */
import { card, cards, code, dim, prose, type Blocks } from '../../document/blocks';
import type { Review } from '../format';
import { inputText, originText } from './words';

export function foundCalls({ cases, language, files }: Review): Blocks {
  const syntax = { language, file: files[0]!.file.old };
  const each = cases.flatMap(({ setup, call, found }) => {
    if (found === undefined || call === null) return [];
    const { origin, grown, share } = found;
    const from = `No call was given. This one ${grown ? 'was grown from' : 'is'} ${originText(origin)}.`;
    const part =
      share === undefined
        ? ''
        : ` The changed lines take about ${Math.round(share * 100)}% of its time.`;
    const text = inputText({ setup, call });
    return [card(null, prose(dim(from + part)), code('A call that was found', text, { syntax }))];
  });
  return cards(...each);
}
