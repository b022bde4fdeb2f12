/** What a reply says that a script prints. Such text may look like any other field, so it is taken out first. */
import { FIGURE } from '../../core/figures';
import { Cursor } from './cursor';
import { nothingSaid, saying, type Said } from './said';

const OWN = FIGURE.stdout.called.replaceAll(' ', '[ _-]?');
const NAME = `(${OWN}|output|print(?:s|ed))`;
const MEMBER = String.raw`(?:["'“‘]|(?<=[{,]\s{0,40}))${NAME}["'”’]?[ \t]{0,8}:\s{0,40}(?=["'“‘[])`;
const LABEL = String.raw`(?<![^\n])[ \t>#*_•-]{0,12}(?:(?:final|predicted|expected) )?${NAME}[*_]{0,2}(?: ?:[*_]{0,2}|(?=\r?\n))`;
const START = new RegExp(`${MEMBER}|${LABEL}`, 'gi');
const BLOCK = /\s{0,200}(`{3,})(?!`|json)\w{0,20}[ \t\r]*\n([^]*?)(?:(?<![^\n])[ \t]*(\1)|$)/y;
const SPAN = /[ \t]*`([^`\n]*)`\.?(?=\r?\n|$)/y;

/** A string, or a list with one for each line. Null if it is not whole. */
function textAt(cursor: Cursor): string | null {
  if (!cursor.skip('[')) return cursor.scalar(true)?.text ?? null;
  const lines: string[] = [];
  while (!cursor.skip(']')) {
    const line = cursor.atString ? cursor.string() : null;
    if (line === null) return null;
    lines.push(line.replace(/\n$/, ''));
    cursor.skip(',');
  }
  return lines.join('\n');
}

/** Undefined if no text follows the label. */
function labelledAt(cursor: Cursor): string | null | undefined {
  const block = cursor.take(BLOCK);
  if (block) return block[3] ? block[2]! : null;
  return cursor.sees(/[ \t]*"/y) ? textAt(cursor) : cursor.take(SPAN)?.[1];
}

/** The last such field counts, and one under the prompt's own name before any other. */
export function takePrinted(answer: string): { said: Said; rest: string } {
  const cursor = new Cursor(answer);
  let [said, isOwn, rest, kept] = [nothingSaid(), false, '', 0];
  for (let start = cursor.take(START); start; start = cursor.take(START)) {
    const [, member, label] = start;
    const from = cursor.at;
    const text = member ? textAt(cursor) : labelledAt(cursor);
    if (text === undefined) continue;
    const own = new RegExp(`^(?:${OWN})$`, 'i').test(member ?? label!);
    if (own || !isOwn) [said, isOwn] = [saying('stdout', text, cursor.excerpt(from)), own];
    // The fields after one that is not whole are still read.
    if (text === null) continue;
    cursor.take(/[ \t]*,/y);
    rest += answer.slice(kept, start.index);
    kept = cursor.at;
  }
  return { said, rest: rest + answer.slice(kept) };
}
