/** Writes an input too long for a literal as an expression, whose items are like the given ones. */
import { plainCode, type Datum, type InputSyntax } from '../../languages/inputs';
import { partsOf, traitsOf, type Collection, type Text } from './lengthen';

/** Each scatters 0, 1, 2… over a range, and takes no number twice. */
const PRIMES = [7919, 104729, 15485863];
const MOST_CYCLED = 8;
/** Fields that tell records apart. Any other, such as a status or a price, keeps its given values. */
const TELLS_APART = /(^|_)(id|key|name|title)$|[a-z](Id|Key|Name)$/;

/** Code for item `i`, which goes round and round these. */
export function cycled(examples: Datum[], syntax: InputSyntax): string {
  const texts = [...new Set(examples.map((each) => syntax.spell(each)))].slice(0, MOST_CYCLED);
  return texts.length > 1 ? `[${texts.join(', ')}][i % ${texts.length}]` : texts[0]!;
}

class Items {
  /** Numbers in different places of one item must not move together. */
  private numbers = 0;

  constructor(
    private readonly count: number,
    private readonly syntax: InputSyntax,
  ) {}

  /** Code for item `i`, from examples that stand in the same place in theirs. */
  like(examples: Datum[]): Datum {
    const traits = traitsOf(examples);
    const model = examples[0]!;
    const alike = examples.filter(({ kind }) => kind === model.kind);
    if ('items' in model && model.items.length > 0) {
      const inPlace = (at: number): Datum[] =>
        alike.flatMap((each) => ('items' in each && each.items[at]) || []);
      const isRecord = model.kind === 'map';
      const items = model.items.map((item, at) =>
        isRecord && item.kind === 'entry' ? this.field(item, inPlace(at)) : this.like(inPlace(at)),
      );
      return { ...model, items };
    }
    const isNumber = model.kind === 'float' || (model.kind === 'integer' && !model.big);
    if (isNumber && (traits.distinct || traits.spreads)) return this.number(alike, traits);
    const known = cycled(alike, this.syntax);
    const isWord = model.kind === 'text' && !model.bytes && traits.distinct;
    return plainCode(isWord ? this.syntax.numbered(known) : known);
  }

  /** A record's keys stay as they are. */
  private field(entry: Extract<Datum, { kind: 'entry' }>, examples: Datum[]): Datum {
    const values = examples.flatMap((each) => (each.kind === 'entry' ? each.items[1]! : []));
    const key = entry.items[0]!;
    const isNew = key.kind === 'text' && TELLS_APART.test(key.value);
    return {
      ...entry,
      items: [key, isNew ? this.like(values) : plainCode(cycled(values, this.syntax))],
    };
  }

  private number(examples: Datum[], { sign, distinct }: ReturnType<typeof traitsOf>): Datum {
    const least = Math.min(...examples.map((each) => ('value' in each ? Number(each.value) : 0)));
    const range = distinct ? this.count : Math.ceil(this.count / 2);
    const scattered = `i * ${PRIMES[this.numbers++ % PRIMES.length]} % ${range}`;
    const whole = sign === 1 ? 'i' : sign === -1 ? `${this.count} - i` : scattered;
    const offset = least === 0 ? '' : ` ${least < 0 ? '-' : '+'} ${Math.abs(least)}`;
    return plainCode(whole + offset);
  }
}

/** `length` counts as `lengthened` and `lengthenedText` do. */
export function generated(datum: Collection | Text, length: number, syntax: InputSyntax): string {
  if (datum.kind === 'text') {
    const { parts, joint } = partsOf(datum);
    const piece = { ...datum, value: datum.value + joint };
    return syntax.spellLong(piece, Math.ceil(length / parts.length));
  }
  const item = new Items(length, syntax).like(datum.items);
  return syntax.spellLong({ ...datum, items: [item] }, length);
}
