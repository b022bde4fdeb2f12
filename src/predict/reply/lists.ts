import type { Step } from '../../core/step';
import { Cursor } from './cursor';

/** The items up to the list's end, or up to the first thing that is not a whole item. */
export interface List<Item> {
  items: Item[];
  cut: boolean;
  /** Where a cut list goes on with something that is neither an item nor an ellipsis. */
  unread?: string;
}

type ItemReader<Item> = (cursor: Cursor) => Item | null;

/** Markdown that is copied from a chat window may have its brackets escaped. */
const [OPEN, CLOSE] = [/\\?\[/y, /\\?\]/y];
const SEPARATOR = /[,，]|->|=>|→/y;
const GOES_ON = / *(?:\+ *[[(\w]|\* *[\d(]|\* \w)/y;
const BREAKS_OFF = /["']?(?:\.\.\.|…)|["']?[\w./:#-]{0,200}\s{0,200}(?:$|```)/y;

export function readList<Item>(cursor: Cursor, readItem: ItemReader<Item>): List<Item> | null {
  cursor.next();
  if (!cursor.take(OPEN)) return null;
  const items: Item[] = [];
  const cutAt = (at: number): List<Item> =>
    new Cursor(cursor.text, at).sees(BREAKS_OFF)
      ? { items, cut: true }
      : { items, cut: true, unread: cursor.excerpt(at) };
  cursor.passedElision = false;
  for (;;) {
    cursor.next();
    if (cursor.passedElision) return { items, cut: true };
    // `[2, 3] + [4] * 9` goes on in a way that is not worked out for the model.
    if (cursor.take(CLOSE)) return cursor.sees(GOES_ON) ? cutAt(cursor.at) : { items, cut: false };
    const start = cursor.at;
    const item = readItem(cursor);
    if (item === null) {
      if (cursor.char !== ':') return cutAt(start);
      // In a list that was never closed, the string just read may be the next field's name.
      cursor.at = start;
      return { items, cut: true };
    }
    items.push(item);
    cursor.next();
    cursor.take(SEPARATOR);
  }
}

/** A list in a string or after a label, with or without its brackets: `2, 3, 4` or `2 → 3 → 4`. */
export function listIn<Item>(text: string, readItem: ItemReader<Item>): List<Item> | null {
  const plain = text.replace(/`|\*\*/g, '').trim();
  const listed = /^\\?\[/.test(plain) ? plain : `[${plain.replace(/(?<!\.)\.$/, '')}\n]`;
  const list = readList(new Cursor(listed), readItem);
  return list?.unread ? { ...list, unread: list.unread.replace(/\n\]$/, '') } : list;
}

/** At the very end of the text, `1` may be the start of `12`. In `3-7` or `3 or 4`, 3 is no step. */
const AFTER_STEP = String.raw`(?=[^\S\n]*(?:[,，\]\n#…→]|\\\]|[-=]>|\.\.\.|/[/*])|[^\S\n]+(?:\d|$))`;
const BARE_STEP = new RegExp(
  String.raw`(?:([\w./\\-]{1,200}\.\w+(?:#cell\d+)?):|L|[Ll]ines? )?(\d{1,9})(?:\.0{1,9})?${AFTER_STEP}`,
  'y',
);

export function readStep(cursor: Cursor): Step | null {
  if (cursor.char === '{') {
    const { values, closed } = cursor.members();
    const file = values.get('file')?.text;
    const line = (values.get('line') ?? values.get('lineno') ?? values.get('linenumber'))?.text;
    const step = closed && line !== undefined ? stepFrom(line) : null;
    return file && typeof step === 'number' ? stepFrom(`${file}:${step}`) : step;
  }
  if (cursor.atString) return stepFrom(cursor.string() ?? '');
  const [, file, line] = cursor.take(BARE_STEP) ?? [];
  return line === undefined ? null : file ? `${file}:${line}` : Number(line);
}

export function stepFrom(written: string): Step | null {
  const text = written.trim();
  const line = /^(?:L|line ?)?(\d{1,9})(?:\.0{1,9})?$/i.exec(text)?.[1];
  if (line !== undefined) return Number(line);
  // `"4: x = y[1:2"` or `"line 4: 7"` names no file.
  return /^(?!(?:L|line ?)?\d+:).{1,1000}: ?\d{1,9}$/i.test(text) ? text : null;
}

/** With no quotes, a name must end its item: `the loop` is not two functions. */
const BARE_NAME = /([\p{L}_$][\p{L}\d_$.]*)(?:\(\))?(?=[^\S\n]*[,\]\n:])/uy;

export function readName(cursor: Cursor): string | null {
  let name: string | null | undefined;
  if (cursor.char === '{') {
    const { values, closed } = cursor.members();
    name = closed ? (values.get('name') ?? values.get('function'))?.text : null;
  } else {
    name = cursor.atString ? cursor.string() : cursor.take(BARE_NAME)?.[1];
  }
  return name && /[\p{L}_$]/u.test(name) && cursor.char !== ':' ? name.trim() : null;
}

/** Only whole objects count: a call that was cut and then mended would be code that nobody wrote. */
export function* callsIn(text: string): Generator<{ size?: string; setup: string; call: string }> {
  const cursor = new Cursor(text);
  while (cursor.take(/(?=\{\s*["']?(?:size|setup|call)["']?\s*:)/g)) {
    const { values, closed } = cursor.members(true);
    const [size, setup = '', call] = ['size', 'setup', 'call'].map((key) =>
      values.get(key)?.quoted ? values.get(key)?.text.trim() : undefined,
    );
    if (closed && call) yield { size, setup, call };
  }
}
