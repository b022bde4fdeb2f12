/** Every case, with each model's verdict. A click opens its overlay. */
import { FIGURE } from '../../../core/figures';
import { formatCount, plural } from '../../../core/format';
import {
  badge,
  button,
  figuresTable,
  h,
  region,
  section,
  select,
  tr,
  type Child,
} from '../../../document/page/dom';
import { refill } from '../../../document/page/start';
import { NOT_JUDGED, right, unjudged, wrong, type Mark } from '../../../document/words';
import type { AnswerRow, BenchDoc, CaseRow } from '../view';
import { ERROR_KINDS, NO_FIGURE, ranked, rowLabel, VARIANTS } from '../words';
import { openCase } from './overlay';
import { filters, PAGE_ROWS, rowName, setFilters, type Filters } from './state';

const UNJUDGED = new Map([
  ['endpoint-failed', 'endpoint failed'],
  ['not-asked', 'not asked'],
  ['not-scored', 'no trace to score'],
]);

function markOf(verdict: AnswerRow['verdict']): Mark {
  if (verdict === 'right') return right('trace right');
  if (verdict === 'not-judged') return NOT_JUDGED;
  const text = UNJUDGED.get(verdict);
  return text ? unjudged(text) : wrong(ERROR_KINDS[verdict as keyof typeof ERROR_KINDS]);
}

/** A right trace must not hide a mistake deeper in the call. */
function answerMark({ verdict, alsoWrong }: AnswerRow): Mark {
  const mark = markOf(verdict);
  if (mark.tone === 'bad') return mark;
  if (alsoWrong) return wrong(alsoWrong.map((id) => FIGURE[id].name).join(', '));
  return verdict === 'right' ? right('right') : mark;
}

/** The filters that are not one verdict on the trace. */
const KINDS: Record<string, [label: string, fits: (answer: AnswerRow) => boolean | undefined]> = {
  mistake: ['any mistake', (answer) => answerMark(answer).tone === 'bad'],
  wrong: ['any wrong trace', ({ verdict }) => markOf(verdict).tone === 'bad'],
  'wrong-and-sure': ['wrong and sure', ({ wrongAndSure }) => wrongAndSure],
  'by-wrong-path': ['right result by a wrong path', ({ byWrongPath }) => byWrongPath],
};

function passes(each: CaseRow, row: number, { text, verdict, variant }: Filters): boolean {
  const searched = [each.id, each.call, each.topic, each.language].join(' ').toLowerCase();
  const fits = KINDS[verdict]?.[1] ?? ((answer: AnswerRow) => verdict === answer.verdict);
  return (
    (each.variant ?? '') === variant &&
    (verdict === '' || each.answers.some((answer) => answer.row === row && fits(answer))) &&
    text
      .toLowerCase()
      .split(/\s+/)
      .every((word) => searched.includes(word))
  );
}

function caseTable({ summary, cases }: BenchDoc, row: number, relist: () => void): Child {
  const chosen = filters();
  const found = [...cases.entries()].filter(([, each]) => passes(each, row, chosen));
  const order = ranked(summary.models).map(([own]) => own);
  const verdict = (index: number, answer: AnswerRow, isAlone: boolean): Child => {
    const mark = answerMark(answer);
    const said = `${rowLabel(summary.models[answer.row]!)}: ${mark.text}${answer.reason ? `, because ${answer.reason}` : ''}`;
    const click = (): void => openCase(index, answer.prediction);
    const named = { key: `case ${index} ${answer.prediction}`, title: said, 'aria-label': said };
    return h(
      'button',
      { ...named, class: 'verdict', on: { click } },
      badge(isAlone ? mark : { ...mark, text: '' }),
    );
  };
  const rows = found
    .slice(0, chosen.shown)
    .map(([index, { id, call, steps, callSteps, answers }]) => {
      const first = answers.find((answer) => answer.row === row)?.prediction ?? null;
      const click = (): void => openCase(index, first);
      return tr(
        h(
          'th',
          { scope: 'row', class: 'case' },
          h('button', { key: `case ${index}`, class: 'link', on: { click } }, id),
          call !== id && h('small', { class: 'mono' }, call),
        ),
        h('td', { class: 'right' }, formatCount(steps)),
        h('td', { class: 'right' }, callSteps === null ? NO_FIGURE : formatCount(callSteps)),
        order.map((own) => {
          const given = answers.filter((answer) => answer.row === own);
          const worded = given.length === 1 && (own === row || order.length <= 3);
          return h(
            'td',
            null,
            given.map((answer) => verdict(index, answer, worded)),
          );
        }),
      );
    });
  const head = [
    h('th', { scope: 'col' }, 'Case'),
    h('th', { scope: 'col', class: 'right' }, 'Steps asked'),
    h('th', { scope: 'col', class: 'right' }, 'Steps in the call'),
    order.map((own) => h('th', { scope: 'col' }, rowName(summary, own))),
  ];

  const more = (): void => {
    setFilters({ shown: chosen.shown + 4 * PAGE_ROWS });
    relist();
  };
  return [
    rows.length > 0 && region('cases', 'Cases', 'scroller table', figuresTable(head, rows)),
    h(
      'p',
      { class: 'actions note' },
      h(
        'span',
        { class: 'muted', role: 'status' },
        `${formatCount(rows.length)} of ${plural(found.length, 'case')}`,
      ),
      rows.length < found.length && button('more', 'Show more', more),
    ),
  ];
}

export function caseList(view: BenchDoc, row: number): Child {
  const list = h('div');
  const relist = (): void => refill(list, caseTable(view, row, relist));
  const filterBy = (name: keyof Filters, value: string): void => {
    setFilters({ [name]: value });
    relist();
  };
  const menu = (key: 'verdict' | 'variant', label: string, options: [string, string][]): Child =>
    select({ key, 'aria-label': label }, options, filters()[key], (value) => filterBy(key, value));
  const figures = view.summary.models[row]!;
  const present = new Set(
    view.cases.flatMap(({ answers }) =>
      answers.filter((each) => each.row === row).map((each) => each.verdict),
    ),
  );
  const verdicts: [string, string][] = [
    ['', `Any verdict for ${rowLabel(figures)}`],
    ...Object.entries(KINDS).map(([kind, [label]]): [string, string] => [kind, label]),
    ...[...present].sort().map((verdict): [string, string] => [verdict, markOf(verdict).text]),
  ];
  const variants = [...new Set(view.cases.flatMap(({ variant }) => variant ?? []))];
  const search = h('input', {
    key: 'search',
    type: 'search',
    value: filters().text,
    placeholder: 'Name, call, topic or language',
    'aria-label': 'Search the cases',
    on: { input: () => filterBy('text', search.value) },
  });
  relist();
  return section(
    'cases',
    'Cases',
    h(
      'div',
      { class: 'actions filters' },
      search,
      menu('verdict', 'Verdict', verdicts),
      variants.length > 0 &&
        menu('variant', 'Variant', [
          ['', 'As written'],
          ...variants.map((kind): [string, string] => [kind, VARIANTS[kind]]),
        ]),
    ),
    list,
  );
}
