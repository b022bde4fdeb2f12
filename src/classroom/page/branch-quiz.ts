/** The student follows the real path, and says where each test leads. */
import type { Attempt } from '../messages';
import { isRightChoice } from '../branch-score';
import { because, formatCount } from '../../core/format';
import type { Step } from '../../core/step';
import { conditionProse } from '../slides';
import { plainText, right, shortStep, stepLabel, wrong, type Prose } from '../../document/words';
import { actions, badge, button, h, prose, remark, type Child } from '../../document/page/dom';
import { codeBoard, keepInSight, tally } from './board';
import { say, type Edit, type Session } from './session';

const TRAIL = 24;
/** So many branches at the end have no number: "13 of 13" would say that the loop ends there. */
const UNNUMBERED = 3;

function progress(answered: number, all: number): string {
  if (all - answered > UNNUMBERED || all === 1)
    return `Branch ${formatCount(answered + 1)} of ${formatCount(all)}`;
  return `One of ${all > UNNUMBERED ? `the last ${UNNUMBERED} of ` : ''}${formatCount(all)} branches`;
}

const named = (step: Step | null): string => (step === null ? 'no more steps' : stepLabel(step));

/** The real steps that the student has been shown: none from the open question on. */
const stepsSoFar = ({ run, quiz }: Session, { picks }: Attempt): Step[] =>
  run.question!.steps.slice(0, quiz.branches[picks.length]?.index ?? quiz.stop?.index);

const closing = ({ quiz: { stop } }: Session): string =>
  stop ? because('the quiz stops here', stop.reason) : 'That was the last branch.';

function feedback(
  { run, quiz }: Session,
  picks: Attempt['picks'],
): { good: boolean; why: Prose } | null {
  const branch = quiz.branches[picks.length - 1];
  if (branch === undefined) return null;
  const pick = picks.at(-1) ?? null;
  const good = isRightChoice(run, branch, pick);
  const after = `After ${stepLabel(run.question!.steps[branch.test]!)} came ${named(branch.answer)}`;
  const said = good ? ", a loop's last test, which may be left out" : `; you said ${named(pick)}`;
  const text = `${after}${pick === branch.answer ? '' : said}. `;
  const condition = run.actual.conditions?.find(({ step }) => step === branch.test);
  return { good, why: [{ text, code: false }, ...conditionProse(condition)] };
}

function pick(session: Session, attempt: Attempt, edit: Edit, step: Step | null): void {
  const picks = [...attempt.picks, step];
  edit({ picks });
  const { good, why } = feedback(session, picks)!;
  const next = session.quiz.branches[picks.length];
  const question = next
    ? `Now at ${stepLabel(session.run.question!.steps[next.test]!)}. Which line runs next?`
    : closing(session);
  say(`${good ? 'Right' : 'Wrong'}. ${plainText(why)} ${question}`);
}

export function branchBoard(session: Session, attempt: Attempt, edit: Edit): HTMLElement {
  const { run, quiz, codeOf, lines } = session;
  const branch = quiz.branches[attempt.picks.length];
  const seen = stepsSoFar(session, attempt);
  const here = branch && run.question!.steps[branch.test];
  const hitsOf = tally(seen);
  keepInSight('.here');
  return codeBoard({
    quiz,
    codeOf,
    include: [...new Set(seen)].map((step) => lines.spotOf(step)),
    onPick: branch && ((step) => pick(session, attempt, edit, step)),
    hint: 'Click the line that runs next',
    decorate: (step) => {
      const hits = hitsOf(step);
      return {
        before:
          step === here && h('span', { class: 'actual', role: 'img', 'aria-label': 'now at' }, '➜'),
        after: hits > 0 && h('span', { class: 'muted', title: 'Times so far' }, `${hits}×`),
        tone: step === here && 'here',
      };
    },
  });
}

export function branchPanel(session: Session, attempt: Attempt, edit: Edit): Child {
  const { picks } = attempt;
  const branch = session.quiz.branches[picks.length];
  const seen = stepsSoFar(session, attempt);
  const last = feedback(session, picks);
  const here = branch && session.run.question!.steps[branch.test]!;
  const times = seen.filter((step) => step === here).length;
  return [
    h('h2', null, here === undefined ? 'That was the last branch' : 'Which line runs next?'),
    here === undefined &&
      session.quiz.stop &&
      h('p', { class: 'notice unjudged' }, closing(session)),
    here !== undefined &&
      remark(
        `${progress(picks.length, session.quiz.branches.length)}: the call is at ${stepLabel(here)}${times > 1 ? `, which it has now reached ${times} times` : ''}. Click the line that runs next. An answer is final.`,
      ),
    h(
      'ol',
      { class: 'chips trail', 'aria-label': 'The steps so far' },
      seen.length > TRAIL && h('li', { class: 'muted' }, '…'),
      seen.slice(-TRAIL).map((step) => h('li', { class: 'chip' }, shortStep(step))),
      branch && h('li', { class: 'chip gap' }, '?'),
    ),
    branch &&
      actions(button('ends', 'No more steps run', () => pick(session, attempt, edit, null))),
    last &&
      h(
        'p',
        { class: `notice feedback ${last.good ? 'good' : 'bad'}` },
        badge(last.good ? right('Right.') : wrong('Wrong.')),
        ' ',
        prose(last.why),
      ),
  ];
}
