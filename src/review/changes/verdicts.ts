/** A change's verdict, with the sentences that say what it rests on. */
import { abbreviate, capitalized, plural } from '../../core/format';
import { groupBy } from '../../core/lists';
import { lastName } from '../../core/scope';
import { namesIn } from '../../core/words';
import { shellWord } from '../../host/programs';
import { caseText, type Review } from '../format';
import { behaviourText, doubtOf } from '../report/words';
import { changedLinesOf, isPrivate, oldName, type Change } from './changed';
import type { ReviewedFunction } from './format';
import { ranNoneOf, unreachedIn, type Evidence } from './judge';
import { holds } from './parts';
import type { Outcome } from './reviewer';
import { someNames } from './words';

/** Until the set is whole, `review` is the review itself. */
export type Judged = Pick<
  ReviewedFunction,
  'verdict' | 'speedup' | 'reason' | 'nextStep' | 'remedy' | 'through'
> & {
  review: Review | null;
};

const sentences = (...all: (string | false | null | undefined)[]): string | null =>
  all.filter(Boolean).join(' ') || null;

export const notReviewed = (
  reason: string,
  nextStep: string,
  remedy?: Judged['remedy'],
): Judged => ({
  ...{ verdict: 'not-reviewed', speedup: null, reason, nextStep, remedy },
  ...{ through: [], review: null },
});

export const ofScript = (file: string): Judged =>
  notReviewed(
    'It runs only when the file is the main program.',
    `Run \`foretrace review ${shellWord(file)} --script\`, with the script's arguments after \`--\`.`,
    'run-script',
  );

/** `The new version returns another value for top([0, 0], 2).` */
function differenceText({ behaviour }: Review): string {
  const { input, differences } = behaviour.finding!;
  const { kind, where, old, new: next } = differences[0]!;
  const lead = capitalized(behaviourText(behaviour));
  const [before, after] = [old, next].map((value) => abbreviate(value, 120));
  if (kind === 'load') return `${lead}. ${abbreviate(next, 300)}`;
  if (kind === 'test')
    return `${where} ${before} with the original, and ${after} with the new version.`;
  const setup = input?.setup
    ? ` (after ${abbreviate(input.setup.replaceAll('\n', '; '), 100)})`
    : '';
  const call = input ? ` for ${abbreviate(input.call, 120)}${setup}` : '';
  if (kind === 'ending') return `The original ${before}${call}, and the new version ${after}.`;
  return `${lead}${call}: ${where} was ${before}, and is now ${after}.`;
}

/** A review of a thing of its own. */
export function judgedBy(review: Review, ...more: (string | false | undefined)[]): Judged {
  const { verdict, speedup, behaviour } = review;
  const doubt = doubtOf(review);
  const noise = review.notes.find(({ code }) => code === 'too-noisy')?.text;
  const reason = behaviour.finding
    ? sentences(differenceText(review), ...more)
    : sentences(...more, doubt && `But ${doubt}.`, noise);
  return { verdict, speedup, reason, nextStep: null, through: [], review };
}

const nameOf = ({ entry, review }: Outcome): string =>
  entry.name ?? abbreviate(caseText(review.cases[0]!), 60);

/** A review, without the changed functions that it did not run and gives no verdict on. */
export function narrowed(
  { review, idle }: Outcome,
  own: readonly Pick<ReviewedFunction, 'file' | 'name'>[],
): Review {
  const others = idle.filter(
    ({ file, name }) =>
      !own.some((one) => one.name === name && `/${one.file}`.endsWith(`/${file}`)),
  );
  const files = review.files.map((changed) => {
    const here = others.filter(({ file }) => file === changed.file.new);
    const spans = here.flatMap(({ lines }) => lines);
    return {
      ...changed,
      functions: changed.functions.filter((name) => !here.some((one) => one.name === name)),
      unreached:
        changed.unreached?.filter((line) => !spans.some((span) => holds(span, line))) ?? null,
    };
  });
  return { ...review, files };
}

/** The review of a private function may have found calls of its callers, in place of its own. */
function callersIn({ review }: Outcome, change: Change): string[] {
  const calls = [review.behaviour.finding?.input ?? review.cases].flat();
  const words = calls.flatMap(({ call }) => namesIn(call ?? ''));
  if (!isPrivate(change) || words.includes(lastName(oldName(change)))) return [];
  const made = calls.flatMap(({ call, setup }) => namesIn(`${setup ?? ''}\n${call ?? ''}`));
  const called = change.file.parts.new.filter(
    ({ kind, name }) => kind === 'function' && words.includes(lastName(name)),
  );
  // Many classes may have a method of one name.
  return [...groupBy(called, ({ name }) => lastName(name))].flatMap(([last, namesakes]) => {
    const names = namesakes.map(({ name }) => name);
    const meant = names.filter(
      (name) => names.length === 1 || name.split('.').every((word) => made.includes(word)),
    );
    return meant.length > 0 ? meant : last;
  });
}

function withoutEvidence(change: Change, { error, callers }: Evidence & { kind: 'none' }): Judged {
  const names = someNames(callers.map(({ part }) => part.name));
  const giveCall = 'Add an example or a test that reaches it, or give a call with --call.';
  const remedy = error?.nextStep && error.code !== 'no-workload' ? undefined : 'give-call';
  if (error && ((change.kind === 'function' && change.change === 'edited') || callers.length === 0))
    return notReviewed(error.problem, error.nextStep || giveCall, remedy);
  if (callers.length > 0)
    return notReviewed(
      sentences(`It is used through ${names}, and no review of those ran it.`, error?.problem)!,
      error?.nextStep || giveCall,
      remedy,
    );
  if (change.change === 'added')
    return notReviewed(
      'It is new, and no function of the original leads to it, so there is nothing to compare it with.',
      'Read it, or measure it with `foretrace run --function NAME`.',
      'measure',
    );
  if (change.change === 'removed')
    return notReviewed(
      'It is gone, and no function that is left used it.',
      'Check that nothing outside the repository does.',
    );
  return change.kind === 'function'
    ? notReviewed('No input ran it.', giveCall, remedy)
    : notReviewed(
        'No function in the repository uses it.',
        'Give a call that depends on it with --call, or read the change.',
        'give-call',
      );
}

export function verdictOn(change: Change, evidence: Evidence): Judged {
  if (evidence.kind === 'none') return withoutEvidence(change, evidence);
  const { outcome } = evidence;
  const { review, entry, ran } = outcome;
  const renamed = change.change === 'renamed' && `It was called ${oldName(change)}.`;
  if (evidence.kind === 'cause') {
    const through =
      review.behaviour.finding!.input === null
        ? []
        : entry.change === change
          ? callersIn(outcome, change)
          : [nameOf(outcome)];
    const together = evidence.unsure
      ? 'The difference stays whichever one change is taken back, so another may share the blame.'
      : evidence.with.length > 0 &&
        `The difference also needs the change to ${someNames(evidence.with.map(({ name }) => name))}.`;
    return {
      ...judgedBy(review, through[0] && `It shows through ${through[0]}.`, together, renamed),
      through,
    };
  }

  const [lines, unreached] = [changedLinesOf(change), unreachedIn(change, outcome)];
  // Which lines a test runs is not known.
  if (ranNoneOf(change, outcome) && review.behaviour.tests.length === 0)
    return {
      ...notReviewed(
        `It ran, but no input reached its changed ${lines.length === 1 ? 'line' : 'lines'}.`,
        `Give a call that reaches line ${lines[0]} with --call, or add such an example or test.`,
        'give-call',
      ),
      review,
    };
  const named = evidence.through.map((one) => one.name ?? nameOf(outcome));
  const through = [...new Set(named.length > 0 ? named : callersIn(outcome, change))];
  const others = [...ran]
    .filter((one) => one !== change && one.change === 'edited')
    .map(({ name }) => name);
  const hidden = evidence.hidden?.review;
  const judged = judgedBy(
    review,
    renamed,
    change.change === 'removed' &&
      !isPrivate(change) &&
      'Code outside the repository may still use it.',
    outcome.without.length > 0 &&
      `Reviewed without the change to ${someNames(outcome.without.map(({ name }) => name))}.`,
    through.length > 0 && `Reviewed through ${someNames(through)}.`,
    hidden &&
      `It is private, and those do not show that it differs itself. ${differenceText(hidden)}`,
    through.length === 0 &&
      review.speedup !== null &&
      others.length > 0 &&
      `Its time includes the change to ${someNames(others)}.`,
    unreached.length > 0 && `No input reached ${plural(unreached.length, 'changed line')}.`,
  );
  return { ...judged, through };
}
