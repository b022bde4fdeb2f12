/** One field's value, from JSON or from the text after a label. */
import { FUNCTION_RANKINGS } from '../../core/figures';
import type { PredictedField } from '../../core/prediction';
import type { Step } from '../../core/step';
import { AMOUNT_SOURCE, amountIn } from './amounts';
import type { Cursor } from './cursor';
import { listIn, readList, readName, readStep, type List } from './lists';
import { figureIn, isPaired, type Meaning } from './names';
import { outcomeInWords, outcomeOfMembers } from './outcome';
import { pairsAt, pairsIn } from './pairs';
import { nothingSaid, saying, type Said } from './said';

/** Only a trace can be marked as cut, so any other list counts only when it is whole. */
const whole = <Item>(list: List<Item> | null): Item[] | null =>
  list?.cut === false ? list.items : null;

export function traceSaid(list: List<Step> | null, text: string): Said {
  if (list === null || (list.cut && list.items.length === 0)) return saying('trace', null, text);
  const unread = list.unread === undefined ? {} : { trace: list.unread };
  return { read: { trace: list.items, traceCut: list.cut }, unread };
}

type Lister = <Item>(readItem: (cursor: Cursor) => Item | null) => List<Item> | null;

function listSaid(field: PredictedField, list: Lister, text: () => string): Said {
  if (field === 'trace') return traceSaid(list(readStep), text());
  const thread = (cursor: Cursor): Step[] | null => whole(readList(cursor, readStep));
  if (field === 'threads') return saying(field, whole(list(thread)), text());
  const names = FUNCTION_RANKINGS.some((figure) => figure.field === field);
  return saying(field, names ? whole(list(readName)) : whole(list(readStep)), text());
}

/** These decline to predict. For an outcome, `None` is a value. */
const DECLINES = /^(?:null|none|n\/a|[-–—]|)\.?$/i;

export function valueInText({ field, unit, member }: Meaning, text: string): Said {
  const plain = text.replace(/`|\*\*/g, '').trim();
  if (field === 'outcome' && member !== 'exception') {
    const outcome = member === 'output' ? null : outcomeInWords(text);
    // "Result: error" may be the text that the call returns.
    const vague = member === 'value' && outcome?.kind === 'raised' && !outcome.exception;
    return saying(field, vague ? null : outcome, text);
  }
  if (DECLINES.test(plain)) return nothingSaid();
  if (field === 'outcome') return saying(field, outcomeInWords(`raises ${plain}`), text);
  if (isPaired(field)) return pairsIn(field, plain);
  const figure = figureIn(field);
  if (figure?.kind === 'amount') return saying(field, amountIn(plain, figure.quantity, unit), text);
  // A remark in a ranking changes nothing, but one in a trace may say how often.
  const items = field === 'trace' ? text : text.replace(/ \(\p{L}[^()]{0,200}\)/gu, '');
  return listSaid(
    field,
    (readItem) => listIn(items, readItem),
    () => text,
  );
}

/** The JSON value at the cursor. */
export function valueAt(meaning: Meaning, cursor: Cursor): Said {
  const { field } = meaning;
  const first = cursor.next();
  const start = cursor.at;
  const excerpt = (): string => cursor.excerpt(start);
  const unread = (): Said => saying(field, null, excerpt());
  if (first === '' || cursor.take(/null\b/y)) return nothingSaid();
  if (figureIn(field)?.kind === 'amount') {
    const source = cursor.take(AMOUNT_SOURCE)?.slice(1).join('');
    return source === undefined ? unread() : valueInText(meaning, source);
  }
  if (isPaired(field) && cursor.sees(/\\?[[{]/y)) return pairsAt(field, cursor);
  if (field === 'outcome' && first === '{') {
    return saying(field, outcomeOfMembers(cursor.members()), excerpt());
  }
  if (field !== 'outcome' && cursor.sees(/\\?\[/y)) {
    return listSaid(field, (readItem) => readList(cursor, readItem), excerpt);
  }
  if (first === '{') return unread();
  // In `"trace": 2, 3, 4`, the first number is not the whole value.
  const scalar = cursor.scalar();
  const goesOn = !scalar?.quoted && cursor.sees(/,\s{0,80}(?:\d|$)/y);
  if (scalar === null || goesOn || (field === 'trace' && !scalar.quoted)) return unread();
  return valueInText(meaning, scalar.text);
}
