import { abbreviate, formatBytes, formatCount } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import { printable } from '../../../core/printable';
import type { Run } from '../../../core/run';
import { headerOf } from '../../../core/scope';
import {
  CALLER_GLYPH,
  DIVERGENCE_GLYPH,
  DIVERGENCE_KINDS,
  formatShare,
  heatOf,
  LINE_VERDICTS,
  listed,
  placeName,
  PREDICTED_HOT_GLYPH,
  shortStep,
  type LineState,
} from '../../../document/words';
import { shortCall } from '../call';
import { checkpointsOf, visitName, wrongCheckpoints } from '../view/checkpoints';
import { wrongAndSureNames } from '../view/confidence';
import { factsByFile, isWrongLine, lineState, markedHot, whyLineNotJudged } from '../view/facts';
import type { LineFacts } from '../view/facts';
import { allocatedText, outcomeText } from '../view/measured';
import { SourceLines } from '../view/spots';
import { fitNotes, type FittedNotes, type Note } from './notes';

/** `ran`: there is no predicted trace to judge the line by. */
export type GutterMark = LineState | 'ran';

/** What the gutter shows of a line. */
export interface Gutter {
  verdict: GutterMark | null;
  /** The first divergence is on this line, or in code that it leads to. */
  divergence: 'here' | 'inside' | null;
  hasWrongCheckpoint: boolean;
  /** Both from 0, for none, to 3. */
  heat: number;
  predictedHeat: number;
}

export interface LineMark extends Gutter, FittedNotes {
  line: number;
}

export interface Look {
  /** The column by which notes must end. */
  columns?: number;
  /** Without icons in the gutter, a line's verdict follows its code. */
  icons?: boolean;
  /** Without notes, only the first divergence and staleness are written. */
  notes?: boolean;
  stale?: boolean;
}

const REASON_CHARS = 70;

export const times = (count: number): string => `${formatCount(count)}×`;

function wrongCount(predicted: number, actual: number): string[] {
  if (actual === 0) return [`wrong: predicted ${times(predicted)}, never ran`, 'wrong: never ran'];
  if (predicted === 0) return [`wrong: not predicted, ran ${times(actual)}`, 'wrong: it ran'];
  const brief = `${times(actual)}, not ${times(predicted)}`;
  return [
    `wrong: predicted ${times(predicted)}, ran ${times(actual)}`,
    `wrong: ran ${brief}`,
    `✗ ${brief}`,
  ];
}

/** `why` follows the fullest wording of a line that has no verdict. */
function countForms({ actual, question }: Run, facts: LineFacts, why: string): string[] {
  const { hits = 0, verdict, count, unseen } = facts;
  const predicted = count ? count.predicted : verdict?.predictedHits;
  const ran = count?.actual ?? verdict?.askedHits ?? 0;
  const neutral = (word: string, values: string): string[] => [
    ...(why ? [`${word}${why}`] : []),
    ...(values ? [`${word}: ${values}`] : []),
    word,
  ];
  if (unseen !== undefined)
    return neutral('not traced', predicted ? `predicted ${times(predicted)}` : '');
  const total = count?.actual ?? hits;
  const both = `predicted ${times(predicted ?? 0)}, ran ${times(ran)}`;
  const asked = question?.cut
    ? `the first ${formatCount(question.steps.length)} steps`
    : 'the steps asked';
  if (lineState(facts) === 'not-judged') return neutral('not judged', total > ran ? '' : both);
  if (!isWrongLine(facts))
    return total > 1 ? [times(total) + (actual.trace?.running ? ' so far' : '')] : [];
  // The line ran at other times too, so its count here would mislead alone.
  if (total > ran) return [`wrong in ${asked}: ${both}`, `wrong in ${asked}`];
  return wrongCount(predicted ?? 0, ran);
}

function costForms(run: Run, { costs, rise }: LineFacts): string[] {
  const { hotLines: time, allocLines: allocation } = costs ?? {};
  const allocates =
    allocation && heatOf(allocation.share) > 1 && allocation.amount >= run.runtime.memoryFloorBytes;
  const parts = [
    time && heatOf(time.share) > 0 && `${formatShare(time.share)} of the time`,
    allocates && `allocates ${allocatedText(run, allocation.amount)}`,
    rise && `memory rises by ${formatBytes(rise)}`,
  ].filter(Boolean);
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join(' · '));
}

function divergenceForms(
  prediction: Prediction | null,
  { diverges, leadsOn }: LineFacts,
): string[] {
  const divergence = prediction?.judgement?.trace?.divergence;
  if (!divergence) return [];
  const { kind, marker } = divergence;
  const what = DIVERGENCE_KINDS[kind];
  if (diverges)
    return [`first divergence: ${what}`, what].map((text) => `${DIVERGENCE_GLYPH} ${text}`);
  const where = typeof marker === 'number' ? `at line ${marker}` : `in ${shortStep(marker)}`;
  return leadsOn ? [`${CALLER_GLYPH} ${what} ${where}`, `${CALLER_GLYPH} wrong ${where}`] : [];
}

/** Follows the function's header: the call, and how it ended. */
function headlineForms({ target, actual: { outcome } }: Run, stale: boolean): string[] {
  const ending = outcome ? outcomeText(outcome, target) : '';
  const forms = [
    ...[44, 24].map((length) =>
      `${shortCall(target, length)} ${abbreviate(ending, length)}`.trim(),
    ),
    ...(ending ? [44, 20].map((length) => abbreviate(ending, length)) : []),
  ];
  return stale ? [...forms.map((form) => `stale: ${form}`), 'stale'] : forms;
}

/** Mistakes that no line of the function shows. */
function headerMistakes(
  run: Run,
  prediction: Prediction | null,
  files: Map<string, Map<number, LineFacts>>,
): Note[] {
  const sure = wrongAndSureNames(prediction);
  const others = [...files]
    .filter(([file, lines]) => file !== run.target.file && [...lines.values()].some(isWrongLine))
    .map(([file]) => shortStep(file));
  const isLedTo = prediction?.judgement?.trace?.divergence;
  return [
    sure ? [`✗ wrong and sure: ${sure}`, '✗ wrong and sure'] : [],
    others.length > 0 && !isLedTo ? [`✗ wrong in ${listed(others)}`, '✗ wrong in other files'] : [],
  ].map((forms) => ({ kind: 'mistake', forms }));
}

/** The marks for one of a run's files, by the lines of the text that ran. */
export function lineMarks(
  run: Run,
  prediction: Prediction | null,
  file: string,
  { columns = Infinity, icons = true, notes = true, stale = false }: Look = {},
): LineMark[] {
  const said = new Set<string>();
  /** Each reason follows the first line that it holds for. The hovers have it whole. */
  const reasonFor = (facts: LineFacts): string => {
    const reason = facts.unseen ?? whyLineNotJudged(prediction, facts);
    if (!reason || said.has(reason)) return '';
    said.add(reason);
    return `, because ${abbreviate(reason, REASON_CHARS)}`;
  };
  const spots = new SourceLines(run);
  const wrong = wrongCheckpoints(checkpointsOf(run, prediction));
  const files = factsByFile(run, prediction, spots);
  const header = file === run.target.file ? headerOf(run)?.headerEnd : undefined;
  const lines = new Map(files.get(file));
  if (header !== undefined && !lines.has(header)) lines.set(header, {});

  const markOf = ([line, facts]: [number, LineFacts]): LineMark => {
    const rank = markedHot(run, facts);
    const verdict = facts.unseen ? 'not-judged' : (lineState(facts) ?? (facts.hits ? 'ran' : null));
    const missed = wrong.find((each) => spots.isAt(each.line, { file, line }));
    const where = missed && `${abbreviate(missed.name, 20)} at ${visitName(missed.visit)}`;
    const glyph = verdict && !icons && LINE_VERDICTS[verdict === 'ran' ? 'outside' : verdict].glyph;
    const counted = notes ? countForms(run, facts, reasonFor(facts)) : [];
    const counts: Note = {
      kind: 'counts',
      forms: glyph ? [...counted.map((form) => `${glyph} ${form}`), glyph] : counted,
    };
    const divergence: Note = {
      kind: 'divergence',
      forms: divergenceForms(prediction, facts),
      lifts: true,
    };
    const headline: Note[] =
      line === header && (notes || stale)
        ? [{ kind: 'headline', forms: headlineForms(run, stale) }]
        : [];
    const isTelling = isWrongLine(facts) || verdict === 'not-judged' || glyph;
    const wanted: Note[] = !notes
      ? [divergence, counts, ...headline]
      : [
          divergence,
          { kind: 'mistake', forms: where ? [`wrong: ${where}`, `✗ ${where}`] : [], lifts: true },
          ...(isTelling ? [counts] : []),
          ...(line === header ? headerMistakes(run, prediction, files) : []),
          ...headline,
          { kind: 'cost', forms: costForms(run, facts) },
          {
            kind: 'predictedHot',
            forms: rank ? [`${PREDICTED_HOT_GLYPH} predicted ${placeName(rank, 'slowest')}`] : [],
          },
          ...(isTelling ? [] : [counts]),
        ];
    const worded = wanted
      .filter(({ forms }) => forms.length > 0)
      .map((note) => ({ ...note, forms: note.forms.map(printable) }));
    return {
      line,
      verdict,
      divergence: facts.diverges ? 'here' : facts.leadsOn ? 'inside' : null,
      hasWrongCheckpoint: missed !== undefined,
      heat: heatOf(facts.costs?.hotLines?.share),
      predictedHeat: rank ? 4 - rank : 0,
      ...fitNotes(worded, spots.of(file)[line - 1] ?? '', columns),
    };
  };
  return [...lines].sort(([a], [b]) => a - b).map(markOf);
}
