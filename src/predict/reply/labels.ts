/** Fields outside JSON: `**Result:** 8`, a heading with its value below, a table's row, YAML. */
import { Cursor } from './cursor';
import { readList, readStep } from './lists';
import { ANY_NAME, isPaired, meaningOf, type Meaning } from './names';
import { ANSWER } from './object';
import { outcomeOfMembers } from './outcome';
import { pairsAt } from './pairs';
import { nothingSaid, saying, type Said } from './said';
import { traceSaid, valueAt, valueInText } from './values';

const BULLET = String.raw`[ \t>#|•+-]{0,12}(?:\d{1,2}[.)] )?[ *_\x60]{0,5}`;
const QUALIFIER = '(?:(?:final|corrected|predicted|estimated|expected) ){0,2}';
const ENDING = String.raw`(?: \([^()\n]{1,40}\))?[*_\x60]{0,3}(?: ?:(?:\*\*|__|\*(?= ))?|[ \t]{0,40}(?:\||(?=\r?\n)))`;
const SENTENCE = String.raw`(?:so,? )?(?:(?:the (?:function|call)|it) (?=returns |raises |throws )|the (?:final )?(?:result|return value) is:? )`;

/** A label starts its line, or follows another field there. */
const PLACE = String.raw`(?:(?<![^\n])${BULLET}|(?<=[.,;|·] |, and )\*{0,2})`;

/** Its one group is the field's name, which a sentence lacks. */
export const LABEL = String.raw`${PLACE}(?:${QUALIFIER}(${ANY_NAME})${ENDING}|${SENTENCE})`;

export interface Labelled {
  said: Said;
  /**
   * `final`: it says so. `titled`: it is written as a title. `passing`: the end of a sentence.
   * `plain`: it may as well be one of the program's variables.
   */
  weight: 'final' | 'titled' | 'sentence' | 'passing' | 'plain';
}

const isTitle = (label: string): boolean => /^[^\p{L}]*\p{Lu}/u.test(label);

/** Reads the value after `label`. Null if this is no label after all. */
export function readLabelled(
  cursor: Cursor,
  label: string,
  name: string | undefined,
  brokenOff: boolean,
): Labelled | null {
  // In the middle of a line, `, result: 5` is more likely a variable.
  const startsLine = (cursor.text[cursor.at - label.length - 1] ?? '\n') === '\n';
  if (!startsLine && name !== undefined && !(isTitle(label) && label.includes(':'))) return null;
  const named = meaningOf(name ?? 'outcome');
  if (['kind', 'message', 'test'].includes(named.member ?? '')) return null;
  if (isPaired(named.field) && !isTitle(label)) return null;
  const unit = /\((?:in )?(\p{L}+)\)/u.exec(label)?.[1]?.toLowerCase();
  const said = valueAfter(cursor, { ...named, unit: unit ?? named.unit }, label, brokenOff);
  if (said === null) return null;
  if (/final|corrected/i.test(label)) return { said, weight: 'final' };
  if (name === undefined) return { said, weight: startsLine ? 'sentence' : 'passing' };
  const titled = isTitle(label) || (named.own && name !== 'seconds');
  return { said, weight: titled ? 'titled' : 'plain' };
}

const BELOW = /[ \t\r]*\n\s{0,200}(```\w{0,20}[ \t\r]*\n)?/y;
/** Lines that go on with a list that has no brackets. */
const MORE_ITEMS = /(?:\r?\n[ \t]*(?:- )?(?:\d[\d ,→>.…-]*|(?<=- )[\w"'./:]+)(?=\r?\n|$))*/y;
/** The rest of the line, or as much as comes before another label. */
const TO_NEXT_FIELD = new RegExp(
  String.raw`[^\r\n]*?(?=[\r\n]|$| ?[.,;|·] \*{0,2}${QUALIFIER}${ANY_NAME}\*{0,2}:(?<![{"'][^\n]{0,200}))`,
  'iy',
);
/** A pair to a line, as bullets or indented alike. */
const PAIR_LINES = /[^\r\n]*(?:\r?\n(?:[ \t]*- |[ \t]+|(?=[\da-z]\d*:))[^\r\n]+)*/y;
const YAML_MEMBER = /\s*(?:- )?(kind|value|exception|message|test): *([^\n]*)/y;

function valueAfter(
  cursor: Cursor,
  meaning: Meaning,
  label: string,
  brokenOff: boolean,
): Said | null {
  const { field } = meaning;
  const start = cursor.at;
  const giveUp = (said: Said | null): Said | null => {
    cursor.at = start;
    return said;
  };
  const below = cursor.take(BELOW);
  cursor.take(/[ \t]*/y);
  const bare = new Cursor(cursor.text, cursor.at);
  bare.take(/[`*$]{0,3}/y);
  if (bare.sees(ANSWER) || (cursor.sees(NEXT_LABEL) && field !== 'confidence')) return giveUp(null);
  if (field === 'outcome' && below && cursor.sees(YAML_MEMBER)) return yamlOutcome(cursor);
  if (field === 'outcome' && bare.sees(/\{\s*["']?kind\b/y)) {
    cursor.at = bare.at;
    return valueAt(meaning, cursor);
  }
  if (isPaired(field) && bare.sees(/\\?[[{]/y)) {
    cursor.at = bare.at;
    return pairsAt(field, cursor);
  }
  if (field === 'trace' && bare.sees(/\\?\[/y)) {
    const excerpt = bare.excerpt(bare.at);
    cursor.at = bare.at;
    return traceSaid(readList(cursor, readStep), excerpt);
  }

  const extent = isPaired(field) ? (below ? PAIR_LINES : /[^\r\n]*/y) : TO_NEXT_FIELD;
  let text = cursor.take(below?.[1] ? /[^]*?(?=```|$)/y : extent)![0];
  if (/^\s*\|/.test(label)) text = text.replace(/\|[^|]*$/, '');
  if (field !== 'outcome') text = (text + cursor.take(MORE_ITEMS)![0]).replace(/^[ \t]*- /gm, '');
  // The last figure of a reply that was stopped may have had more digits.
  if (brokenOff && cursor.at === cursor.text.length) {
    if (field !== 'trace') return saying(field, null, text);
    text = `${text.replace(/\w{1,9}$/, '')} …`;
  }
  if (text.trim() === '') return nothingSaid();
  const said = valueInText(meaning, text.trim());
  const { trace, traceCut } = said.read;
  // One number may be a count of steps, or begin a numbered list.
  if (trace?.length === 1 && (traceCut || below)) return giveUp(saying(field, null, text));
  // What follows may be the working, with the answer further on.
  return field === 'trace' && !trace ? giveUp(said) : said;
}

const NEXT_LABEL = new RegExp(
  String.raw`(?<=\n[ \t]{0,12})(?!(?:- )?(?:kind|value|exception|message|test):)${BULLET}${QUALIFIER}${ANY_NAME}${ENDING}`,
  'iy',
);

function yamlOutcome(cursor: Cursor): Said {
  const start = cursor.at;
  const values = new Map<string, { text: string; quoted: boolean }>();
  for (let member; (member = cursor.take(YAML_MEMBER));) {
    const text = member[2]!.trim();
    const quoted = text.startsWith('"') ? new Cursor(text).scalar() : null;
    values.set(member[1]!, quoted ?? { text, quoted: false });
  }
  const closed = [...values.values()].every(
    ({ text, quoted }) => quoted || !/^[|>]?-?$/.test(text),
  );
  const outcome = closed ? outcomeOfMembers({ values, closed }) : null;
  return saying('outcome', outcome, cursor.text.slice(start, cursor.at));
}
