/** The form for the result, the output, the memory, the time and the hot line. */
import { problemsOf } from '../quiz-answer';
import type { Attempt } from '../messages';
import { AMOUNTS, type Amount } from '../../core/figures';
import { abbreviate } from '../../core/format';
import { PRINTED } from '../../core/limits';
import { hasNoValue, isWholeScript } from '../../core/script';
import type { Step } from '../../core/step';
import { stepLabel } from '../../document/words';
import { h, select, type Child } from '../../document/page/dom';
import { recall } from '../../document/page/host';
import { field } from './field';
import type { Edit, Session } from './session';
import { sureness } from './whole-call-form';

const ENDINGS: Record<Attempt['ending'], string> = {
  returned: 'It returns',
  raised: 'It raises',
  timeout: 'It never ends',
  passed: 'The test passes',
  failed: 'The test fails',
  error: 'The test has an error',
};

function hotLineChoices({ quiz, lines }: Session): [Step | null, string][] {
  return quiz.files.flatMap(({ file, statements }, index) =>
    statements.map((line): [Step, string] => {
      const step = index === 0 ? line : `${file}:${line}`;
      return [step, `${stepLabel(step)}: ${abbreviate(lines.textAt({ file, line }) ?? '', 48)}`];
    }),
  );
}

function printedField(now: () => Attempt, edit: Edit): Child {
  const box = h('textarea', {
    ...{ key: 'stdout', id: 'stdout', class: 'mono', rows: 4, wrap: 'off', spellcheck: 'false' },
    placeholder: `what it prints, up to ${PRINTED.lines} lines`,
    on: { input: () => edit({ stdout: box.value }, false) },
  });
  box.value = now().stdout ?? '';
  return [h('label', { for: 'stdout' }, 'Output'), box, sureness('stdout', now, edit)];
}

export function guessForm(session: Session, now: () => Attempt, edit: Edit): HTMLElement {
  const attempt = now();
  const problems = recall('problems shown', false) ? problemsOf(attempt) : {};

  const input = (name: 'result' | Amount['id'], placeholder: string, more = {}): Child =>
    field(
      { key: name, id: name, value: attempt[name], placeholder, ...more },
      (text) => edit({ [name]: text }, false),
      problems[name],
    );
  const amount = ({ id: name, title, quantity }: Amount): Child => [
    h('label', { for: name }, title),
    input(name, `a number and ${quantity.hint.units}`),
  ];
  const { target } = session.run;
  const [isScript, endsBare] = [isWholeScript(target), hasNoValue(target)];
  const endings = Object.entries({
    ...ENDINGS,
    ...(endsBare && { returned: 'It ends normally' }),
  }) as [Attempt['ending'], string][];
  const offered = session.run.target.test === null ? endings.slice(0, 3) : endings;
  const hot = hotLineChoices(session);
  const hint =
    attempt.ending === 'raised' ? 'class' : attempt.ending === 'returned' && !endsBare && 'value';

  return h(
    'div',
    { class: 'guesses-form' },
    h('label', { for: 'ending' }, 'Result'),
    h(
      'div',
      { class: 'pair' },
      select({ key: 'ending', id: 'ending' }, offered, attempt.ending, (ending) =>
        edit({ ending }),
      ),
      hint &&
        input('result', hint, {
          'aria-label': attempt.ending === 'raised' ? 'Exception' : 'Value',
          class: 'mono',
        }),
    ),
    sureness('outcome', now, edit),
    isScript && printedField(now, edit),
    AMOUNTS.map(amount),
    h('label', { for: 'hot' }, 'Hot line'),
    select({ key: 'hot', id: 'hot' }, [[null, 'No guess'], ...hot], attempt.hotLine, (hotLine) =>
      edit({ hotLine }, false),
    ),
  );
}
