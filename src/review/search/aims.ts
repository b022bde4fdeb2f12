import { interleaved } from '../../core/lists';
import type { Datum } from '../../languages/inputs';
import { slotsOf } from './slots';

const MOST_SLOTS = 8;
const LONGEST = 300n;
const LARGEST = 100_000n;

/** What a value could be, if the code compares it, its length or a part of it with the constant. */
function meeting(datum: Datum, constant: Datum): Datum[] {
  if (constant.kind === 'text') {
    const { value } = constant;
    if (datum.kind === 'text') {
      const chars = [...datum.value];
      const places = [0, chars.length, chars.length >> 1];
      const texts = [value, ...places.map((at) => chars.toSpliced(at, 0, value).join(''))];
      return texts.map((text) => ({ ...datum, value: text }));
    }
    const [first] = datum.kind === 'map' ? datum.items : [];
    if (datum.kind !== 'map' || first?.kind !== 'entry' || first.items[0]!.kind !== 'text')
      return [];
    return [
      { ...datum, items: [...datum.items, { ...first, items: first.items.with(0, constant) }] },
    ];
  }
  if (constant.kind !== 'integer' && constant.kind !== 'float') return [];
  if (datum.kind === 'float')
    return [0, 0.5, -0.5].map((step) => ({ ...datum, value: Number(constant.value) + step }));
  if (constant.kind === 'float' || constant.value > LARGEST) return [];
  const near = [constant.value, constant.value + 1n, constant.value - 1n];
  if (datum.kind === 'integer') return near.map((value) => ({ ...datum, value }));
  const lengths = near.filter((length) => length > 1n && length <= LONGEST).map(Number);
  const cycled = <Item>(items: Item[], length: number): Item[] =>
    Array.from({ length }, (_, at) => items[at % items.length]!);
  if (datum.kind === 'text' && datum.value !== '')
    return lengths.map((length) => ({
      ...datum,
      value: cycled([...datum.value], length).join(''),
    }));
  if (datum.kind !== 'list' || datum.items.length === 0) return [];
  return lengths.map((length) => ({ ...datum, items: cycled(datum.items, length) }));
}

/** The input with one of its values changed to meet one of the constants. */
export function aimedAt(input: Datum, constants: readonly Datum[]): Datum[] {
  const slots = slotsOf(input)
    .filter(({ isKey }) => !isKey)
    .slice(0, MOST_SLOTS);
  return interleaved(
    constants.flatMap((constant) =>
      slots.map(({ datum, replace }) => meeting(datum, constant).map(replace)),
    ),
  );
}
