import { plural } from '../../core/format';
import type { Difference, Review } from '../format';
import { table } from '../../document/terminal-table';
import {
  clip,
  heading,
  line,
  paint,
  paintMark,
  toText,
  wrap,
  type Style,
  type Styled,
  type TerminalOptions,
} from '../../document/terminal-text';
import { reviewView, type CaseView, type ReviewView, type TimingView } from './view';

const MOST_UNREACHED = 12;
const INDENT = paint('  ');

/** Code is never wrapped or clipped, so that it can be copied. */
const code = (text: string): Styled[] =>
  text
    .trimEnd()
    .split('\n')
    .map((part) => line('    ', paint(part, 'code')));

function differenceLines({ where, old, new: next }: Difference, width: number): Styled[] {
  const side = (name: string, text: string, style: Style): Styled[] =>
    wrap(paint(text, style), width, paint(`    ${name}  `, 'dim'), paint(' '.repeat(14)));
  return [
    clip(line('  ', paint(where, 'bold')), width),
    ...side('original', old, 'plain'),
    ...side('new     ', next, 'bad'),
  ];
}

function behaviourLines(view: ReviewView, width: number): Styled[] {
  const { finding, rejected, unreached } = view;
  const say = (text: string | null, style: Style = 'plain'): Styled[] =>
    text ? wrap(paint(text, style), width, INDENT) : [];
  const lines = [
    ...(finding ? [] : wrap(paintMark(view.behaviour), width, INDENT)),
    ...view.coverage.flatMap((text) => say(text, 'dim')),
  ];
  if (finding) {
    if (finding.caption) lines.push(...say(`${finding.caption}:`), ...code(finding.input), []);
    lines.push(...finding.differences.flatMap((difference) => differenceLines(difference, width)));
    if (finding.origin) lines.push([], ...say(finding.origin, 'dim'));
    if (finding.test) lines.push([], ...say('As a test:'), ...code(finding.test));
  }
  if (rejected) lines.push([], ...say(rejected.text));
  if (rejected?.example)
    lines.push(
      ...code(rejected.example.input),
      ...differenceLines(rejected.example.difference, width).slice(1),
    );
  if (unreached.length > 0) {
    const rows = unreached
      .slice(0, MOST_UNREACHED)
      .map((one) => [`${one.file}:${one.line}`, paint(one.code, 'code')]);
    lines.push(
      [],
      ...say(`No input reached ${plural(unreached.length, 'changed line')}:`, 'warn'),
      ...table(rows, { width, indent: 4 }),
    );
    if (unreached.length > MOST_UNREACHED)
      lines.push(...say(`  and ${unreached.length - MOST_UNREACHED} more`, 'dim'));
  }
  return lines;
}

function speedLines(view: ReviewView, width: number): Styled[] {
  const timing = (name: string, one: TimingView | null): (Styled | string)[][] =>
    one ? [[paint(name, 'dim'), one.seconds.old, one.seconds.new, paint(one.text, one.tone)]] : [];
  const rowsOf = ({ first, steady, memory }: CaseView): (Styled | string)[][] => [
    ...timing('first call', first),
    ...timing('warm', steady),
    ...(memory ? [[paint('peak memory', 'dim'), memory.old, memory.new, '']] : []),
  ];
  // One table, so that every case's columns line up.
  const rows = table(view.cases.flatMap(rowsOf), {
    width,
    indent: 4,
    header: ['', 'original', 'new', 'speed-up'],
    right: [1, 2],
  });
  return [
    rows.shift()!,
    ...view.cases.flatMap((one) => [
      clip(line('  ', paint(one.label, 'code'), '  ', paintMark(one.mark)), width),
      ...rows.splice(0, rowsOf(one).length),
    ]),
    ...view.growth.flatMap(({ call, sentences }) =>
      sentences.length === 0
        ? []
        : [
            [],
            ...wrap(
              paint([...(view.growth.length > 1 ? [`${call}:`] : []), ...sentences].join(' ')),
              width,
              INDENT,
            ),
          ],
    ),
    ...(view.method ? [[], ...wrap(paint(view.method, 'dim'), width, INDENT)] : []),
  ];
}

function claimLines({ claims }: ReviewView, width: number): Styled[] {
  return claims.flatMap(({ model, line: summary, rows, reason }) => [
    ...wrap(line(paint(model, 'predicted'), `: ${summary}`), width, INDENT),
    ...table(
      rows.map((row) => [
        paint(row.subject, 'dim'),
        row.claimed,
        row.measured,
        paintMark(row.mark),
      ]),
      {
        width,
        indent: 4,
        header: rows.length > 0 ? ['', 'claimed', 'measured', ''] : undefined,
      },
    ),
    ...(reason ? wrap(paint(`“${reason}”`, 'dim'), width, paint('    ')) : []),
  ]);
}

export function renderReviewTerminal(review: Review, { colour, width }: TerminalOptions): string {
  const view = reviewView(review);
  const section = (title: string, lines: Styled[]): Styled[] =>
    lines.length === 0 ? [] : [[], heading(title, width), ...lines];
  const notes = view.notes.flatMap((text) =>
    wrap(paint(text), width, paint('  ! ', 'warn'), paint('    ')),
  );
  const lines = [
    ...wrap(line(paint(view.title, 'bold'), paint(`  ${view.facts.join(' · ')}`, 'dim')), width),
    ...wrap(line(paintMark(view.verdict), `: ${view.detail}`), width),
    ...section('Behaviour', behaviourLines(view, width)),
    ...section('Speed and memory', view.cases.length > 0 ? speedLines(view, width) : []),
    ...section('The claim', claimLines(view, width)),
    ...section('Notes', notes),
  ];
  return toText(lines, colour);
}
