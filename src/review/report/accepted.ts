/** What a report says of accepting a difference. */
import { abbreviate } from '../../core/format';
import { card, cards, code, dim, mono, only, prose, table } from '../../document/blocks';
import type { Blocks, Card } from '../../document/blocks';
import { shellWord } from '../../host/programs';
import type { Behaviour, Finding } from '../format';

function howToAccept({ differences }: Finding): Card | false {
  const [ids, patterns] = (['id', 'pattern'] as const).map((key) => [
    ...new Set(differences.flatMap((one) => one[key] ?? [])),
  ]) as [string[], string[]];
  const offer = (label: string, all: string[]): Blocks => [
    only(
      ['terminal', 'markdown'],
      code(label, all.map((id) => `--accept ${shellWord(id)}`).join(' ')),
    ),
    only(['page'], code(label, all.join('\n'))),
  ];
  return (
    ids.length > 0 &&
    card(
      'If it is meant, accept it and the review goes on',
      offer('What to accept', ids),
      patterns.length > 0 && [
        prose(dim('Or accept any difference there, on every input:')),
        offer('What to accept on every input', patterns),
      ],
    )
  );
}

export function acceptCards({ finding, accepted = [] }: Behaviour): Blocks {
  return cards(
    finding && howToAccept(finding),
    ...accepted.map(({ by, reason, input, difference: { where, old, new: next } }) =>
      card(
        ['Accepted ', mono(by)],
        prose(reason),
        input && prose(dim('First seen with '), mono(abbreviate(input.call, 100))),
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
