/**
 * Inputs that check how a function treats an iterator or a callback. Each raises if it is misused,
 * so it shows a difference only where the original takes care and the new version does not.
 */
import { wordsOf } from '../../check/offers/names';
import { escapeForPattern } from '../../core/words';
import { plainCode, type Datum } from '../../languages/inputs';
import type { Input } from '../format';
import { asksForIterable } from './domain';
import { changed, type Place } from './places';
import { IS_FUNCTION, NAMES_A_TEST } from './samples';
import type { Scope } from './scope';

const MOST_ARGUMENTS = 4;
const LEAST_ITEMS = 3;
/** As a comparison does, which one way of sorting may call more often than another. */
const TAKES_TWO = /^(lambda |(function\s*\w*)?\s*\()[^:()]*,/;
const GIVES_BOOLEAN = /(=>|\],) bool/;

const itemsIn = ({ datum }: Place): number =>
  datum.kind === 'list' || datum.kind === 'tuple' ? datum.items.length : 0;

const replaced = (place: Place, write: (own: string) => string, { syntax }: Scope): Input =>
  changed([place], (datum: Datum) => plainCode(write(syntax.spell(datum))));

/** It has no end that can be reached: the call stops early, or gives its first item before then. */
function withUnending(base: Input, place: Place, scope: Scope): Input[] {
  const { phrases } = scope.syntax;
  const name = scope.freeName('unending', base);
  const { setup, call } = replaced(place, (own) => `${name}(${own})`, scope);
  const { calls } = scope.syntax.findWritten(call);
  const site = calls.find((one) => place.id.startsWith(`${one.name}(`));
  const calling = site ? [call, phrases.firstOf(call.slice(site.from, site.to))] : [call];
  const defined = `${phrases.unending(name)}\n${setup}`;
  return calling.map((one) => ({ setup: defined.trimEnd(), call: one }));
}

function withCheckedCallback(base: Input, place: Place, items: number, scope: Scope): Input[] {
  const { looseTest, constant, limiter, takingOnly } = scope.syntax.phrases;
  const [words, name] = [wordsOf(place.name), scope.freeName('limited', base)];
  const { text } = place.callee!;
  // What an array's own method passes to it is no choice of the original's.
  const isHandedOn = new RegExp(`\\.\\w+\\(${escapeForPattern(place.name)}[,)]`).test(text);
  const length = takingOnly && !isHandedOn ? MOST_ARGUMENTS : 0;
  const counts = Array.from({ length }, (_, at) => at + 1);
  const others = [
    ...counts.map((count) => (own: string) => takingOnly!(count, own)),
    ...(NAMES_A_TEST.test(words) && !GIVES_BOOLEAN.test(text) ? [looseTest] : []),
    ...(/^(key|iteratee)/.test(words) ? [() => constant] : []),
  ].map((write) => replaced(place, write, scope));
  if (items < LEAST_ITEMS || TAKES_TWO.test(scope.syntax.spell(place.datum))) return others;
  // One call more is no matter, but two for each item are.
  const times = Math.floor(1.5 * items);
  const { setup, call } = replaced(place, (own) => `${name}(${times}, ${own})`, scope);
  return [...others, { setup: `${limiter(name)}\n${setup}`.trimEnd(), call }];
}

export function contractsFor(base: Input, scope: Scope): Input[] {
  const given = scope.places
    .read(base)
    .places.filter(({ role, callee }) => role === 'argument' && callee);
  const items = given.reduce((all, place) => all + itemsIn(place), 0);
  return given.flatMap((place) => {
    const { datum } = place;
    if (datum.kind === 'code' && IS_FUNCTION.test(scope.syntax.spell(datum)))
      return withCheckedCallback(base, place, items, scope);
    return asksForIterable(place) ? withUnending(base, place, scope) : [];
  });
}
