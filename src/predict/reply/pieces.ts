/** Finds, in linear time, each piece of a reply that may be its answer or a part of it. */
import { LIST, readBareList, type BareList } from './bare-list';
import { Cursor } from './cursor';
import { LABEL, readLabelled, type Labelled } from './labels';
import { meaningOf } from './names';
import { FIELD, readObject } from './object';
import { fieldsOf, type Said } from './said';

export type Piece = {
  said: Said;
  /** Pieces with no prose between them have the same block. */
  block: number;
  at: number;
} & (
  | { form: 'object' | 'list'; prominence: BareList['prominence'] }
  | { form: 'label'; weight: Labelled['weight'] }
);

type Found = Piece extends infer Each
  ? Each extends Piece
    ? Omit<Each, 'block' | 'at'>
    : never
  : never;

const START = new RegExp(`(${LABEL})|${FIELD}|${LIST}`, 'gi');
const CONTEXT_CHARS = 80;
/** Fences and headings are not prose, and nor is a lead-in to a list or an object on its own line. */
const NOT_PROSE = /```\w*|^#.*/gm;

export function* piecesOf(answer: string, brokenOff: boolean): Generator<Piece> {
  const cursor = new Cursor(answer);
  let [block, end] = [0, 0];
  for (let start = cursor.take(START); start; start = cursor.take(START)) {
    const found = pieceAt(cursor, start, brokenOff);
    if (found === null || fieldsOf(found.said).length === 0) continue;
    const between = answer.slice(end, start.index);
    const prose =
      found.form === 'label'
        ? between.replace(', and ', '')
        : between.slice(0, between.lastIndexOf('\n') + 1);
    if (/\p{L}/u.test(prose.replace(NOT_PROSE, ''))) block++;
    end = cursor.at;
    yield { ...found, block, at: start.index };
  }
}

function pieceAt(cursor: Cursor, start: RegExpExecArray, brokenOff: boolean): Found | null {
  const [, label, labelName, quote, name] = start;
  const before = cursor.text.slice(Math.max(0, start.index - CONTEXT_CHARS), start.index);
  const opensObject = before.trimEnd().endsWith('{');
  if (label !== undefined && !(opensObject && labelName && label.endsWith(':'))) {
    const found = readLabelled(cursor, label, labelName, brokenOff);
    return found && { form: 'label', ...found };
  }
  const field = name ?? labelName;
  if (field === undefined) {
    const found = readBareList(cursor, start.index, before);
    return found && { form: 'list', ...found };
  }
  const startsMember = meaningOf(field).own ? /(,\s*|^[ \t]*|\n[ \t]*)$/ : /,\s*$/;
  if (!opensObject && !(quote && startsMember.test(before))) return null;
  const { said, own } = readObject(cursor, field);
  if (!own) {
    const isWholeReply = start.index < CONTEXT_CHARS && /^\s*(```\w*)?\s*\{\s*$/.test(before);
    return isWholeReply ? { form: 'object', said, prominence: 'inProse' } : null;
  }
  // `{'seconds': 5}` in a sentence is more likely one of the program's own values.
  const { trace, outcome } = said.read;
  const mayBeData = !trace && !(outcome && /kind|value|exception|test/.test(textOf(cursor, start)));
  const inSentence = /\S[^\n{]*\{[^\n{]*$/.test(before);
  return { form: 'object', said, prominence: mayBeData && inSentence ? 'inProse' : 'final' };
}

const textOf = ({ text, at }: Cursor, { index }: RegExpExecArray): string => text.slice(index, at);
