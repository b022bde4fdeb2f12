import { formatBytes, formatCount } from '../../../core/format';
import type { LineVerdict } from '../../../core/judgement';
import type { OutlineFunction, Source, Statement } from '../../../core/outline';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { targetFunction } from '../../../core/scope';
import {
  shownRanges,
  type LineNote,
  type Listing,
  type ListingColumn,
} from '../../../document/listing';
import { CALLER_GLYPH, type Mark } from '../../../document/words';
import { factsByFile, isWrongLine, lineMark, lineState, markedHot, type LineFacts } from './facts';
import type { SourceLines } from './spots';
import type { DivergenceView } from './types';

/** A line with this share of the time is shown even if it was not asked about. */
const HOT_SHARE = 0.05;
/** A function of up to this many statements is shown whole: its other branches are the context. */
const SHORT_FUNCTION = 15;
const SHORT_TARGET = 60;
/** In lines after its first. */
const LONGEST_STATEMENT = 6;

const LEADS_ON: Mark = { glyph: CALLER_GLYPH, text: 'leads to the first divergence', tone: 'bad' };

type Column = [head: ListingColumn, cell: (facts: LineFacts) => string];

function columnsFor(all: readonly LineFacts[]): Column[] {
  const count = (value: number | undefined): string =>
    value === undefined ? '' : formatCount(value);
  const asked = ({ verdict }: LineFacts): LineVerdict | undefined =>
    verdict?.verdict === 'outside' ? undefined : verdict;
  const columns: Column[] = [];
  if (all.some((facts) => facts.count)) {
    columns.push([
      { title: 'Predicted', short: 'Pred' },
      (facts) => count(facts.count?.predicted ?? undefined),
    ]);
    columns.push([
      { title: 'Ran' },
      (facts) => (facts.unseen ? '' : count(facts.count?.actual ?? facts.hits)),
    ]);
  } else if (all.some(asked)) {
    columns.push([
      { title: 'Predicted', short: 'Pred' },
      (facts) => count(asked(facts)?.predictedHits),
    ]);
    columns.push([
      { title: 'Ran' },
      (facts) => (facts.unseen ? '' : count(asked(facts)?.askedHits)),
    ]);
    if (all.some((facts) => (facts.hits ?? 0) !== (asked(facts)?.askedHits ?? 0))) {
      columns.push([{ title: 'In all' }, ({ hits }) => count(hits)]);
    }
  } else if (all.some(({ hits }) => hits)) {
    columns.push([{ title: 'Ran' }, ({ hits }) => count(hits)]);
  }
  if (all.some(({ costs }) => costs?.allocLines)) {
    columns.push([
      { title: 'Allocated', short: 'Alloc', optional: true },
      ({ costs }) => (costs?.allocLines ? formatBytes(costs.allocLines.amount) : ''),
    ]);
  }
  if (all.some(({ rise }) => rise)) {
    columns.push([
      { title: 'Memory rose', short: 'Rose' },
      ({ rise }) => (rise ? `+${formatBytes(rise)}` : ''),
    ]);
  }
  return columns;
}

type Range = [from: number, to: number];

/** Whole statements and the headers around them, so that docstrings and comments fold away. */
function rangesFor(source: Source, wanted: number[], own?: OutlineFunction): Range[] {
  const { functions, statements, clauses } = source.outline;
  const isWanted = new Set(wanted);
  const ranges = wanted.map((line): Range => [line, line]);
  const add = ({ startLine, headerEnd }: Statement | OutlineFunction): void =>
    void ranges.push([startLine, Math.min(headerEnd, startLine + LONGEST_STATEMENT)]);

  const owners = new Set<number | null>(own ? [functions.indexOf(own)] : []);
  for (const statement of statements.filter(({ line }) => isWanted.has(line))) {
    owners.add(statement.owner);
    add(statement);
    const parent = statements[statement.parent ?? -1];
    if (parent) add(parent);
  }
  for (const index of owners) {
    const owner = functions[index ?? -1];
    if (owner === undefined) continue;
    add(owner);
    const body = statements.filter((statement) => statement.owner === index);
    if (body.length > (owner === own ? SHORT_TARGET : SHORT_FUNCTION)) continue;
    body.forEach(add);
    const inside = clauses.filter(({ line }) => line > owner.line && line < owner.endLine);
    for (const line of [...inside.map((clause) => clause.line), owner.endLine])
      ranges.push([line, line]);
  }
  return ranges;
}

/** One for each source that has anything to show, the target file first. */
export function listingsOf(
  run: Run,
  lines: SourceLines,
  prediction: Prediction | undefined,
  divergence: DivergenceView | null,
): Listing[] {
  const files = factsByFile(run, prediction ?? null, lines);
  const steps = new Set([run.question?.steps ?? [], ...(run.question?.threads ?? [])].flat());
  const asked = [...steps].map((step) => lines.spotOf(step));
  const isNoted = (line: LineFacts): boolean =>
    (line.hits ??
      lineState(line) ??
      line.unseen ??
      line.rise ??
      Object.values(line.costs ?? {})[0] ??
      markedHot(run, line)) !== null;
  const mustShow = (line: LineFacts): boolean =>
    (lineState(line) ?? 'outside') !== 'outside' ||
    line.leadsOn === true ||
    line.unseen !== undefined ||
    line.rise !== undefined ||
    (line.costs?.hotLines?.share ?? 0) >= HOT_SHARE ||
    markedHot(run, line) !== null;
  return run.sources.flatMap((source, index) => {
    const { file } = source;
    const facts = [...(files.get(file) ?? [])]
      .filter(([, line]) => isNoted(line))
      .sort(([a], [b]) => a - b);
    const callout =
      divergence?.spot?.file === file
        ? { line: divergence.spot.line, title: divergence.title, prose: divergence.prose }
        : null;
    if (index > 0 && facts.length === 0 && callout === null) return [];
    const columns = columnsFor(facts.map(([, line]) => line));
    const notes = facts.map(([line, known]): LineNote => ({
      line,
      mark: known.leadsOn && !isWrongLine(known) ? LEADS_ON : lineMark(known),
      cells: columns.map(([, cell]) => cell(known)),
      heat: known.costs?.hotLines?.share ?? null,
      predictedHot: markedHot(run, known),
    }));
    const wanted = [
      ...asked.flatMap((spot) => (spot?.file === file ? spot.line : [])),
      ...facts.flatMap(([line, known]) => (mustShow(known) ? line : [])),
    ];
    if (callout !== null) wanted.push(callout.line);
    const ranges = rangesFor(source, wanted, index === 0 ? targetFunction(run) : undefined);
    const shown = shownRanges(ranges, lines.of(file).length);
    return [{ file, columns: columns.map(([head]) => head), notes, callout, shown }];
  });
}
