import { groupBy } from '../../core/lists';
import { plainCode } from '../../languages/inputs';
import type { Input } from '../format';
import { changed, type Places } from './places';

const MOST_PLACES = 6;

/** With a value in each rare form that the original, or the text that is new, gives reason for. */
export function odditiesOf(base: Input, newText: string, places: Places): Input[] {
  const { syntax } = places;
  const known = places.read(base).places.filter(({ callee }) => callee);
  return [...groupBy(known, ({ id }) => id).values()].slice(0, MOST_PLACES).flatMap(([place]) =>
    syntax.phrases.oddities
      .filter(({ of }) => of.includes(place!.datum.kind))
      .filter(({ when }) =>
        'old' in when ? when.old.test(place!.callee!.text) : when.new.test(newText),
      )
      .map((one) => changed([place!], (datum) => plainCode(one.write(syntax.spell(datum))))),
  );
}
