/** Fields that pair keys with values: counts, checkpoints and confidence. */
import { FIGURES, type FigureId } from '../../core/figures';
import type { Predicted } from '../../core/prediction';
import { numberIn } from './amounts';
import { Cursor } from './cursor';
import { stepFrom } from './lists';
import { figureNamed, type PairedField } from './names';
import { nothingSaid, saying, type Said } from './said';

type Value = { text: string; quoted: boolean };
type Pair = [key: string, value: Value];

/** The pairs up to the end, or up to the first thing that is not a whole pair. */
interface Pairs {
  pairs: Pair[];
  cut: boolean;
}

const BARE_KEY =
  /(?:[\w./\\-]{1,200}\.\w+(?:#cell\d+)?:\d{1,9}|\w[\w -]{0,40}?)(?=[ \t]*(?::|=|->|→|,))/y;
const JOINT = /:|=>|=|->|→/y;
/** A comma within a number has three digits after it, and no key's colon after those. */
const GROUPED = /[~≈]?-?[1-9]\d{0,2}(?:,\d{3}(?!\d|\s*[:=])){1,6}(?:\.\d+)?(?=\s*[,}\])\n])/y;
const KEY_NAMES = ['id', 'line', 'lineno', 'figure', 'field', 'name'];
const VALUE_NAMES = ['count', 'hits', 'steps', 'value', 'confidence', 'probability'];

function readKey(cursor: Cursor): string | null {
  cursor.next();
  return cursor.atString ? cursor.string() : (cursor.take(BARE_KEY)?.[0] ?? null);
}

function readValue(cursor: Cursor): Value | null {
  cursor.next();
  if (cursor.atString) {
    const python = cursor.char === "'";
    const text = cursor.string();
    const isWhole = text !== null && cursor.sees(/[ \t]*(?:[,}\])\r\n#]|\/[/*]|$)/y);
    return isWhole ? { text: python ? text.replaceAll("\\'", "'") : text, quoted: true } : null;
  }
  const text = cursor.take(GROUPED)?.[0] ?? cursor.source();
  return text === null ? null : { text, quoted: false };
}

/** `"7": 3`, `[7, 3]` or `{"line": 7, "count": 3}`. */
function readPair(cursor: Cursor): Pair | null {
  if (cursor.char === '{') {
    const { values, closed } = cursor.members();
    const [key, value] = [KEY_NAMES, VALUE_NAMES].map((names) =>
      values.get(names.find((name) => values.has(name)) ?? ''),
    );
    if (!closed) return null;
    const file = values.get('file')?.text;
    if (key && value) return [file ? `${file}:${key.text}` : key.text, value];
    return values.size === 1 ? [...values][0]! : null;
  }
  const bracketed = cursor.take(/[[(]/y);
  const key = readKey(cursor);
  cursor.next();
  if (key === null || !cursor.take(bracketed ? /,/y : JOINT)) return null;
  const value = readValue(cursor);
  cursor.next();
  return value === null || (bracketed && !cursor.take(/[\])]/y)) ? null : [key, value];
}

function readPairs(cursor: Cursor): Pairs | null {
  if (!cursor.take(/\\?[[{]/y)) return null;
  const pairs: Pair[] = [];
  cursor.passedElision = false;
  for (;;) {
    cursor.next();
    if (cursor.take(/\\?[\]}]/y)) return { pairs, cut: cursor.passedElision };
    const start = cursor.at;
    const pair = readPair(cursor);
    if (pair === null) {
      cursor.at = start;
      return { pairs, cut: true };
    }
    pairs.push(pair);
    cursor.next();
    cursor.take(/[,;]/y);
  }
}

/** What is not understood leaves the field open, as a cut does, and is never taken for 0 or null. */
function countsSaid({ pairs, cut }: Pairs): Partial<Predicted> {
  const read = pairs.flatMap(([key, { text }]) => {
    const [step, count] = [stepFrom(key), numberIn(text)];
    return step === null || count === null ? [] : [[step, Math.round(count)] as const];
  });
  if (read.length === 0) return {};
  const isOpen = cut || read.length < pairs.length;
  return { counts: Object.fromEntries(read), ...(isOpen && { countsCut: true }) };
}

const NEVER = /^(?:never(?: reached)?|not reached|unreached|n\/a)$/i;

function checkpointsSaid({ pairs, cut }: Pairs): Partial<Predicted> {
  const read = pairs.flatMap(([key, { text, quoted }]) => {
    const id = /^(?:checkpoint )?([a-z])$/i.exec(key.trim())?.[1]?.toLowerCase();
    const isNull = NEVER.test(text) || (!quoted && text === 'null');
    const value =
      /^-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/.test(text) && !quoted
        ? text.replaceAll(',', '')
        : text;
    return id === undefined ? [] : [[id, isNull ? null : value] as const];
  });
  if (read.length === 0) return {};
  return { checkpoints: Object.fromEntries(read), ...(cut && { checkpointsCut: true }) };
}

/** Beside a number above 1, the others are percentages too. */
function confidenceSaid({ pairs }: Pairs): Partial<Predicted> {
  const read = pairs.flatMap(([key, { text }]): [FigureId, number, boolean][] => {
    const id = (FIGURES.find((figure) => figure.id === key) ?? figureNamed(key))?.id;
    const number = numberIn(text.replace(/ ?%$/, ''));
    return id && number !== null && number <= 100 ? [[id, number, text.endsWith('%')]] : [];
  });
  const inPercent = read.some(([, number, marked]) => number > 1 && !marked);
  const shares = read.map(
    ([id, number, marked]) => [id, marked || inPercent ? number / 100 : number] as const,
  );
  return read.length === 0 ? {} : { confidence: Object.fromEntries(shares) };
}

const READERS = { counts: countsSaid, checkpoints: checkpointsSaid, confidence: confidenceSaid };

/** The object or list of pairs at the cursor. */
export function pairsAt(field: PairedField, cursor: Cursor): Said {
  const start = cursor.at;
  const found = readPairs(cursor);
  if (found?.pairs.length === 0 && !found.cut) return nothingSaid();
  const read = found ? READERS[field](found) : {};
  return field in read ? { read, unread: {} } : saying(field, null, cursor.excerpt(start));
}

/** After a label or in a string, with or without its braces. */
export function pairsIn(field: PairedField, text: string): Said {
  const said = pairsAt(
    field,
    new Cursor(/^\\?[[{]/.test(text) ? text : `{${text.replace(/\.$/, '')}\n}`),
  );
  return field in said.unread ? saying(field, null, text) : said;
}
