/** What a report says of accepting a difference. */
import { card, cards, code, dim, mono, only, prose, table } from '../../document/blocks';
import type { Blocks } from '../../document/blocks';
import { shellWord } from '../../host/programs';
import type { Behaviour, Finding } from '../format';

export function howToAccept({ differences }: Finding): Blocks {
  const [ids, patterns] = (['id', 'pattern'] as const).map((key) => [
    ...new Set(differences.flatMap((one) => one[key] ?? [])),
  ]) as [string[], string[]];
  const offer = (lead: string, label: string, all: string[]): Blocks =>
    all.length > 0 && [
      prose(dim(lead)),
      only(
        ['terminal', 'markdown'],
        code(label, all.map((id) => `--accept ${shellWord(id)}`).join(' ')),
      ),
      only(['page'], code(label, all.join('\n'), { copy: true })),
    ];
  return [
    offer('If this is meant, accept it, and the review goes on:', 'What to accept', ids),
    offer('Or accept any difference there, on every input:', 'What to accept always', patterns),
  ];
}

export function acceptedCards({ accepted = [] }: Behaviour): Blocks {
  return cards(
    ...accepted.map(({ by, reason, input, difference: { where, old, new: next } }) =>
      card(
        ['Accepted: ', mono(by)],
        prose(reason),
        input && prose(dim('First seen with '), mono(input.call)),
        table({
          label: `What ${by} accepted`,
          columns: ['', 'Original', 'New'],
          rows: [[mono(where, 'bold'), mono(old), mono(next, 'warn')]],
          fit: 'stack',
        }),
      ),
    ),
  );
}
