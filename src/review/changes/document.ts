/** A change set as a document: a table of verdicts, and then each review. */
import { capitalized, plural } from '../../core/format';
import { groupBy } from '../../core/lists';
import {
  blocksOf,
  card,
  cards,
  details,
  dim,
  joined,
  list,
  mono,
  notice,
  prose,
  section,
  table,
} from '../../document/blocks';
import type { Action, Block, Blocks, Doc, Inline } from '../../document/blocks';
import type { Review } from '../format';
import { reviewDocument } from '../report/document';
import {
  behaviourText,
  caseLabel,
  claimLine,
  headline,
  isUntimed,
  verdictMark,
} from '../report/words';
import type { Changes, FunctionVerdict, ReviewedFunction } from './format';
import * as words from './words';

const MOST_NAMED = 12;
const URGENCY: FunctionVerdict[] = [
  'behaviour-changed',
  'not-reviewed',
  'slower',
  'depends',
  'faster',
  'no-clear-difference',
];

export const byUrgency = ({ functions }: Changes): ReviewedFunction[] =>
  functions.toSorted((a, b) => URGENCY.indexOf(a.verdict) - URGENCY.indexOf(b.verdict));

export const placeText = ({ file, changedLines }: ReviewedFunction): string =>
  changedLines ? `${file}:${changedLines.start}` : file;

/** Ids and labels are unique in a document, which here holds several reviews. */
function apart(blocks: readonly Block[], suffix: string): Block[] {
  return blocks.map((block): Block => {
    const own = {
      ...block,
      ...('id' in block && { id: `${block.id} ${suffix}` }),
      ...((block.kind === 'table' || block.kind === 'code') && {
        label: `${block.label}, ${suffix}`,
      }),
    };
    if (own.kind === 'cards')
      return {
        ...own,
        cards: own.cards.map((card) => ({ ...card, blocks: apart(card.blocks, suffix) })),
      };
    return 'blocks' in own ? { ...own, blocks: apart(own.blocks, suffix) } : own;
  });
}

/** A difference is open, and the rest is folded away. */
function reviewBlocks(
  changes: Changes,
  index: number,
  functions: readonly ReviewedFunction[],
): Blocks {
  const review = changes.reviews[index]!;
  const isOwn = ({ file }: Review['files'][number], at: number): boolean =>
    at === 0 || functions.some((one) => `/${one.file}`.endsWith(`/${file.new}`));
  const { blocks } = reviewDocument({ ...review, files: review.files.filter(isOwn) });
  const names = words.someNames(
    functions.toSorted((a, b) => a.through.length - b.through.length).map(({ name }) => name),
  );
  const inner = [
    prose(verdictMark(review), dim(` · ${review.runtime.version}`)),
    apart(blocks, `review ${index + 1}`),
  ];
  return review.behaviour.finding
    ? section(`review-${index}`, mono(names), inner)
    : details({ title: names, note: headline(review) }, cards(card(null, inner)));
}

function skippedList({ skipped }: Changes): Blocks {
  const items = [...groupBy(skipped, ({ why }) => why)].map(([why, group]): Inline => {
    const names = group.map(({ file, name }) => mono(name === null ? file : `${name} in ${file}`));
    const more = group.length > MOST_NAMED && `${group.length - MOST_NAMED} more`;
    return [`${words.SKIPPED[why]}: `, joined([...names.slice(0, MOST_NAMED), more], ', ')];
  });
  return section('skipped', 'Needing no verdict', list(items));
}

export function changesDocument(changes: Changes, options: { actions?: Action[] } = {}): Doc {
  const { labels, functions, createdAt, notes } = changes;
  const sorted = byUrgency(changes);
  // A class that is gone has many methods, of which the same is said.
  const alike = groupBy(sorted, ({ file, change, verdict, reason, nextStep, review }) =>
    JSON.stringify([file, change, verdict, reason, nextStep, review]),
  );
  const rows = [...alike.values()].map((group): Inline[] => {
    const one = group[0]!;
    const [review, speed] = [words.reviewOf(changes, one), words.speedText(changes, one)];
    const claims =
      review?.claims.map((claim) => `${claim.model}: ${claimLine(claim, review)}.`) ?? [];
    const timed =
      speed &&
      review!.cases.flatMap((each) => (each.speed ? mono(caseLabel(each, review!.cases)) : []));
    // "Speed not measured" says nothing of what was.
    const compared =
      review &&
      one.verdict !== 'not-reviewed' &&
      isUntimed(review) &&
      `${capitalized(behaviourText(review.behaviour))}.`;
    const why = joined(
      [
        compared,
        one.reason,
        one.nextStep,
        timed && ['Timed on ', joined(timed, ' and '), '.'],
        ...claims,
      ],
      ' ',
    );
    return [
      [
        joined(
          group.map(({ name }) => mono(name, 'bold')),
          ', ',
        ),
        { text: '  ', breaks: true },
        dim(placeText(one)),
        one.change !== 'edited' && dim(`, ${one.change}`),
      ],
      [words.functionMark(changes, one), speed && `: ${speed}`],
      why.length > 0 && why,
    ];
  });
  const shown = groupBy(
    sorted.filter(({ review }) => review !== null),
    ({ review }) => review!,
  );
  const files = new Set(functions.map(({ file }) => file)).size;
  const title = `${labels.old} → ${labels.new}`;
  return {
    id: createdAt,
    page: 'review',
    name: `Review of ${title}`,
    title: mono(title),
    facts: [
      functions.length > 0 && `${plural(functions.length, 'change')} in ${plural(files, 'file')}`,
    ],
    headline: { mark: words.changesMark(changes), text: words.changesDetail(changes), more: [] },
    blocks: blocksOf(
      notes.map(({ text }) => notice('warn', text)),
      table({
        label: 'Each changed function',
        columns: ['Function', { title: 'Verdict', quiet: true }, { title: 'Why', quiet: true }],
        rows,
        fit: 'stack',
      }),
      [...shown].map(([index, group]) => reviewBlocks(changes, index, group)),
      skippedList(changes),
    ),
    actions: options.actions,
  };
}
