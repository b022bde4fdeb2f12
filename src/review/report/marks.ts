import { abbreviate, formatSeconds } from '../../core/format';
import type { ChangedFile, Review, Side } from '../format';
import { alignLines } from '../versions/changes';
import type { Tone } from '../../document/words';
import {
  behaviourText,
  doubtOf,
  inverse,
  memoryText,
  overallOf,
  ratioText,
  verdictDetail,
  verdictMark,
} from './words';

/** What the diff editor draws after a line. */
export interface DiffMark {
  line: number;
  text: string;
  tone: Tone;
}

/** Where the verdict stands: on the header of the first changed function, or else the first change. */
export function verdictLine(
  { text }: Pick<ChangedFile, 'text'>,
  side: Side,
  headers: readonly number[],
): number {
  const rows = alignLines(text);
  const first = rows.findIndex((row) => row.old === null || row.new === null);
  return (
    headers[0] ?? rows.slice(Math.max(first, 0)).find((row) => row[side] !== null)?.[side] ?? 1
  );
}

/** How far from the function's header a note may stand, to be on a short line. */
export const NEARBY_LINES = 8;
const SHORT_LINE = 28;

function notesOn(review: Review, side: Side): [string, Tone][] {
  const { glyph, tone, text: name } = verdictMark(review);
  const { finding } = review.behaviour;
  if (finding) {
    const { where, [side]: value } = finding.differences[0]!;
    const heading: [string, Tone] =
      side === 'new' ? [`${glyph} ${name}`, tone] : ['original', 'neutral'];
    const call = finding.input && abbreviate(finding.input.call, 40);
    const said = /^(result|the call)$/.test(where) ? value : `${where} ${value}`;
    return [
      heading,
      [[call, abbreviate(said, 60)].filter(Boolean).join(': '), side === 'new' ? 'bad' : 'neutral'],
    ];
  }
  const ratio = overallOf(review);
  const { speed } = review.cases[review.heatCase?.index ?? review.cases.length - 1] ?? {};
  const time = speed && formatSeconds(speed[speed.basis].seconds[side]);
  if (side === 'old')
    return [
      [time ?? 'original', 'neutral'],
      [behaviourText(review.behaviour), 'neutral'],
    ];
  const isClear = review.verdict === 'faster' || review.verdict === 'slower';
  const figure =
    ratio && isClear ? `: ${ratioText(review.verdict === 'slower' ? inverse(ratio) : ratio)}` : '';
  const doubt = doubtOf(review);
  const rest = figure || !ratio ? memoryText(review) : verdictDetail(review);
  return [
    [`${glyph} ${name}${figure}`, tone],
    doubt ? [`but ${doubt}`, 'warn'] : [[time, rest].filter(Boolean).join(', '), 'neutral'],
  ];
}

/** Each side is narrow, so the notes take short lines near the line `top`. */
export function diffMarks(review: Review, file: ChangedFile, side: Side, top: number): DiffMark[] {
  const unreached = side === 'new' ? (file.unreached ?? []) : [];
  const lines = file.text[side].split('\n');
  const lengthOf = (line: number): number =>
    unreached.includes(line) ? Infinity : (lines[line - 1]?.length ?? Infinity);
  const nearby = (step: number): number[] =>
    Array.from({ length: NEARBY_LINES }, (_, at) => top + step * (at + 1));
  const first =
    [top, ...nearby(-1), ...nearby(1)].find((line) => lengthOf(line) <= SHORT_LINE) ?? top;
  const roomy = nearby(1)
    .filter((line) => line > first)
    .reduce((best, line) => (lengthOf(line) < lengthOf(best) ? line : best), first + 1);
  // Above the header, no lines that only the other side has can come between the two.
  const depthOf = (line: number): number => lines[line - 1]?.search(/\S/) ?? -1;
  // A deeper line is the end of the function before.
  const places =
    first < top && lengthOf(first - 1) <= SHORT_LINE && depthOf(first - 1) <= depthOf(top)
      ? [first - 1, first]
      : [first, roomy];
  return [
    ...notesOn(review, side)
      .filter(([text]) => text)
      .map(([text, tone], at) => ({
        line: places[at]!,
        text,
        tone,
      })),
    ...unreached.map((line): DiffMark => ({ line, text: 'not reached', tone: 'warn' })),
  ];
}
