/** What a report leads with: right or wrong, and one sentence on what. */
import { FIGURE, type Figure as Entry } from '../../../core/figures';
import { abbreviate, capitalized, formatCount } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { SUBJECT } from '../../../core/score/explain';
import { isWholeScript } from '../../../core/script';
import { joined, mono, type Inline } from '../../../document/blocks';
import { DIVERGENCE_KINDS, listed, right, stepLabel } from '../../../document/words';
import { unjudged, wrong, type Mark } from '../../../document/words';
import { whyNoVerdict } from '../summary';
import { visitName, wrongCheckpoints } from './checkpoints';
import type { Comparison, Figure } from './types';
import { isWrong } from './verdicts';

export interface Lead {
  /** Null where there is no prediction to judge. */
  mark: Mark | null;
  sentence: Inline;
}

const VALUE_CHARS = 40;
const MOST_CLAUSES = 2;
/** A cause comes before its effects, and behaviour before cost. */
const ORDER: Entry['kind'][] = [
  'trace',
  'checkpoints',
  'outcome',
  'printed',
  'counts',
  'amount',
  'ranking',
];

const value = (text: string): Inline => mono(abbreviate(text, VALUE_CHARS));
const names = (figures: readonly Figure[]): string => listed(figures.map(({ name }) => name));

/** Continues "The model …". */
function clauseOf(figure: Figure, { checkpoints }: Comparison, prediction: Prediction): Inline {
  const { id, name, predicted, actual, how } = figure;
  const judgement = prediction.judgement!;
  switch (FIGURE[id].kind) {
    case 'trace': {
      if (!judgement.trace?.divergence) return "got another thread's steps wrong";
      const { index, kind, marker } = judgement.trace.divergence;
      return `left the real path at step ${formatCount(index + 1)} (${DIVERGENCE_KINDS[kind]}, ${stepLabel(marker)})`;
    }
    case 'checkpoints': {
      const first = wrongCheckpoints(checkpoints)[0];
      if (!first) return 'got the checkpoints wrong';
      const where = first.visit === 'last' ? ` to ${stepLabel(first.line)}` : '';
      return ['lost track of ', value(first.name), ` by ${visitName(first.visit)}${where}`];
    }
    case 'outcome':
      return predicted!.bare && actual.bare
        ? ['gave ', value(predicted!.bare), ' as the result instead of ', value(actual.bare)]
        : ['predicted ', value(predicted!.text), ' instead of ', value(actual.text)];
    case 'printed':
      return `got line ${judgement.stdout.line} of the output wrong`;
    case 'counts':
      return `got the count wrong ${how}`;
    case 'amount':
      return `put the ${name} ${how}`;
    case 'ranking':
      return `took ${abbreviate(predicted!.text, VALUE_CHARS)} for the ${name} instead of ${actual.text}`;
  }
}

function measured(run: Run, figures: readonly Figure[]): Inline {
  const known = (wanted: Figure['id']): Figure['actual'] | undefined =>
    figures.find(({ id, actual }) => id === wanted && actual.state === 'value')?.actual;
  const [outcome, steps, hot] = [known('outcome'), known('trace'), known('hotLines')];
  const whole = !isWholeScript(run.target) ? 'call' : run.target.cell ? 'cell' : 'script';
  const ending = outcome && [
    outcome.bare ? 'returned ' : 'ended with ',
    value(outcome.bare ?? outcome.text),
  ];
  const did = [steps && `took ${steps.text}`, ending].filter(Boolean);
  return [
    did.length > 0 && [`The ${whole} `, joined(did, ' and '), '.'],
    hot && ` ${capitalized(hot.detail!)} went to ${hot.text}.`,
  ];
}

export function leadOf(run: Run, shown: Comparison): Lead {
  const { prediction, figures } = shown;
  if (!prediction) return { mark: null, sentence: measured(run, figures) };
  if (!figures.some(({ verdict }) => verdict)) {
    const mark = unjudged(capitalized(whyNoVerdict(prediction)));
    return { mark, sentence: measured(run, figures) };
  }
  const who = SUBJECT[prediction.origin];
  const rank = ({ id }: Figure): number => ORDER.indexOf(FIGURE[id].kind);
  const mistakes = figures.filter(isWrong).sort((a, b) => rank(a) - rank(b));
  if (mistakes.length > 0) {
    const rest = mistakes.slice(MOST_CLAUSES);
    const clauses = [
      ...mistakes.slice(0, MOST_CLAUSES).map((figure) => clauseOf(figure, shown, prediction)),
      ...(rest.length > 0 ? [`also got the ${names(rest)} wrong`] : []),
    ];
    const last = clauses.pop();
    const before = clauses.length > 0 && [joined(clauses, ', '), ', and '];
    return { mark: wrong('Wrong'), sentence: [who, ' ', before, last, '.'] };
  }
  const [held, cut] = [
    figures.filter(({ state }) => state === 'right'),
    figures.filter(({ state }) => state === 'cut'),
  ];
  const did = [
    held.length > 0 && `got the ${names(held)} right`,
    cut.length > 0 && `made no mistake in the ${names(cut)}, but gave only a part`,
  ].filter(Boolean);
  if (did.length === 0)
    return {
      mark: unjudged('Not judged'),
      sentence: `${who} predicted nothing that could be judged.`,
    };
  const isOpen = figures.some(
    ({ predicted, actual }) => predicted?.state === 'value' && actual.state === 'pending',
  );
  return {
    mark: cut.length > 0 ? unjudged('Incomplete') : right(isOpen ? 'Right so far' : 'Right'),
    sentence: `${who} ${did.join(', and ')}.`,
  };
}
