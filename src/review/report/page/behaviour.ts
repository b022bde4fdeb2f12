import { plural } from '../../../core/format';
import type { Difference } from '../../format';
import {
  badge,
  columnHeads,
  figuresTable,
  h,
  scroller,
  section,
  type Child,
} from '../../../document/page/dom';
import { Code } from '../../../document/page/highlight';
import { inEditor, post } from '../../../document/page/host';
import type { ReviewPageMessage } from '../html';
import type { FindingView, ReviewView } from '../view';

function codeBox(label: string, file: string, text: string): HTMLElement {
  const code = Code.of(file, text.trimEnd());
  return scroller(
    label,
    label,
    h(
      'pre',
      null,
      code.lines.map((_, at) => [at > 0 && '\n', code.line(at + 1)]),
    ),
  );
}

function differenceTable(differences: readonly Difference[]): HTMLElement {
  const row = ({ where, old, new: next }: Difference): Child =>
    h(
      'tr',
      null,
      h('th', { scope: 'row', class: 'mono' }, where),
      h('td', { class: 'mono' }, old),
      h('td', { class: 'mono bad' }, next),
    );
  return figuresTable(columnHeads('Original', 'New'), differences.map(row), 'differences');
}

function copyButton(text: string): HTMLElement {
  const button = h('button', { class: 'button', key: 'copy' }, 'Copy');
  button.addEventListener('click', () => {
    const say = (word: string) => (): void => void (button.textContent = word);
    navigator.clipboard.writeText(text).then(say('Copied'), say('Select it and copy'));
  });
  return button;
}

function findingCards(
  { caption, input, differences, origin, test }: FindingView,
  file: string,
): Child {
  return h(
    'div',
    { class: 'cards' },
    h(
      'div',
      { class: 'card' },
      caption && [h('h3', null, caption), codeBox('The input', file, input)],
      differenceTable(differences),
      origin && h('p', { class: 'muted reason' }, origin),
    ),
    test &&
      h(
        'div',
        { class: 'card' },
        h('div', { class: 'titled' }, h('h3', null, 'As a test'), copyButton(test)),
        codeBox('The test', file, test),
      ),
  );
}

export function behaviourSection({
  behaviour,
  coverage,
  finding,
  rejected,
  unreached,
  file,
  files,
}: ReviewView): Child {
  const place = ({ file: name, line }: (typeof unreached)[number]): Child => {
    const click = (): void =>
      post<ReviewPageMessage>({
        type: 'line',
        file: files.findIndex((one) => one.file.new === name),
        line,
      });
    return inEditor
      ? h('button', { class: 'link', on: { click } }, `${name}:${line}`)
      : `${name}:${line}`;
  };
  const cards = [
    unreached.length > 0 &&
      h(
        'div',
        { class: 'card' },
        h(
          'h3',
          null,
          h(
            'span',
            { class: 'warn' },
            `No input reached ${plural(unreached.length, 'changed line')}`,
          ),
        ),
        h(
          'ul',
          { class: 'plain' },
          unreached
            .slice(0, 50)
            .map((one) => h('li', null, place(one), ' ', h('code', null, one.code))),
        ),
      ),
    rejected?.example &&
      h(
        'div',
        { class: 'card' },
        h('p', null, rejected.text),
        codeBox('A rejected input', file, rejected.example.input),
        differenceTable([rejected.example.difference]),
      ),
  ].filter(Boolean);
  return section(
    'behaviour',
    'Behaviour',
    finding
      ? findingCards(finding, file)
      : [
          h('p', null, badge(behaviour)),
          h(
            'p',
            { class: 'muted' },
            [...coverage, rejected && !rejected.example ? rejected.text : ''].join(' '),
          ),
          cards.length > 0 && h('div', { class: 'cards' }, cards),
        ],
  );
}
