/** The words and glyphs that every rendering shares. A page may import this: it needs no zod. */
import type { DivergenceKind, LineVerdict, Notation } from '../core/judgement';
import type { Scope } from '../core/vocabulary';
import type { Step } from '../core/step';

export type Tone = 'good' | 'warn' | 'bad' | 'neutral';

/** A verdict. The glyph and the text each say it without the colour. */
export interface Mark {
  glyph: string;
  text: string;
  tone: Tone;
  /** What a reader must know to weigh it, to show beside it. */
  note?: string;
}

/** Sentences in runs; a run with `code` is the program's text or values. */
export type Prose = readonly { text: string; code: boolean }[];

export const right = (text: string): Mark => ({ glyph: '✓', text, tone: 'good' });
export const wrong = (text: string): Mark => ({ glyph: '✗', text, tone: 'bad' });
export const unjudged = (text: string): Mark => ({ glyph: '–', text, tone: 'neutral' });
/** The gate kept this figure from being judged. Its reason is shown nearby. */
export const NOT_JUDGED: Mark = { glyph: '?', text: 'not judged', tone: 'neutral' };
export const NOT_TRACED: Mark = { ...NOT_JUDGED, text: 'not traced' };
export const PENDING: Mark = { glyph: '…', text: 'measuring', tone: 'neutral' };

export const NOTICE_GLYPHS: Record<Tone, string> = { good: '✓', warn: '!', bad: '✗', neutral: '?' };

/** `✓ right`, with its note. */
export const markText = ({ glyph, text, note }: Mark): string =>
  `${glyph} ${text}${note ? ` (${note})` : ''}`;

/** `a`, `a and b`, `a, b and c`. */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** `a, b and 3 more`. */
export function firstListed(items: readonly string[], most: number): string {
  const more = items.length - most;
  return listed(more > 0 ? [...items.slice(0, most), `${more} more`] : items);
}

/** A line's verdict in the steps asked. `close` and `miscounted` are of its count in the whole call. */
export type LineState = LineVerdict['verdict'] | 'close' | 'miscounted';

export const LINE_VERDICTS: Record<LineState, Mark> = {
  agrees: { glyph: '✓', text: 'ran as often as predicted', tone: 'good' },
  'count-differs': { glyph: '≠', text: 'ran a different number of times', tone: 'warn' },
  close: { glyph: '≈', text: 'count within 10%', tone: 'warn' },
  miscounted: { glyph: '≠', text: 'count off by more than 10%', tone: 'bad' },
  'never-ran': { glyph: '✗', text: 'predicted but never ran', tone: 'bad' },
  'not-predicted': { glyph: '+', text: 'ran but not predicted', tone: 'bad' },
  outside: { glyph: '·', text: 'ran outside what was asked', tone: 'neutral' },
  'not-judged': NOT_JUDGED,
};

export const DIVERGENCE_GLYPH = '◆';
/** On a call that leads to the first divergence. */
export const CALLER_GLYPH = '◇';
export const PREDICTED_HOT_GLYPH = '▲';

export const DIVERGENCE_KINDS: Record<DivergenceKind, string> = {
  'wrong-branch': 'wrong branch',
  'loop-left-early': 'loop left early',
  'loop-ran-on': 'loop ran on',
  'statement-skipped': 'statement skipped',
  'condition-skipped': 'condition skipped',
  'call-not-entered': 'call not entered',
  'wrong-recursion-depth': 'wrong depth of recursion',
  'wrong-method': 'wrong method',
  'missed-exception': 'missed exception',
  'never-exits': 'never exits',
  'impossible-line': 'impossible line',
  empty: 'empty trace',
};

export const NOTATIONS: Record<Notation, string> = {
  'not-code': 'a blank line, comment, docstring or brace',
  'function-header': "a function's header",
  'clause-keyword': 'a keyword that opens a block, such as else',
  'continuation-line': "a statement's later line in place of its first",
  'still-running': 'a statement listed again while it was running',
  'last-loop-test': "a loop's last test left out",
  'outside-scope': 'a step outside the code that was asked about',
};

export const SCOPE_WORDS: Record<Scope, string> = {
  function: 'this function',
  file: 'this file',
  project: 'the whole project',
};

export const plainText = (prose: Prose): string => prose.map((run) => run.text).join('');

/** `line 4`, or `util.py:4` in another file. */
export const stepLabel = (step: Step): string => (typeof step === 'number' ? `line ${step}` : step);

/** A step where room is short: `util.py:4` for `src/lib/util.py:4`, and a cell with no notebook. */
export function shortStep(step: Step): string {
  const name = String(step).replace(/^.*(?:\/|\.ipynb#)/s, '');
  return name.length > 24 ? `…${name.slice(-23)}` : name || String(step).slice(-24);
}

/** `61%`. A share never rounds to nothing, or to everything. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  return share >= 0.995 && share < 1 ? '>99%' : `${Math.round(share * 100)}%`;
}

/** How hot a line with this share of the time is drawn, from 1 to 3. At 0 its cost is not shown. */
export const heatOf = (share = 0): number =>
  [0.05, 0.2, 0.5].filter((least) => share >= least).length;

function ordinal(rank: number): string {
  const teen = rank % 100 >= 11 && rank % 100 <= 13;
  return `${rank}${(!teen && ['th', 'st', 'nd', 'rd'][rank % 10]) || 'th'}`;
}

/** `slowest`, `2nd slowest`. */
export const placeName = (rank: number, most: string): string =>
  rank === 1 ? most : `${ordinal(rank)} ${most}`;

/** Where a guess stands in the measured ranking: `really 3rd`. */
export const realPlace = (rank: number | null): string =>
  rank === null ? 'not ranked' : `really ${ordinal(rank)}`;
